// Questions about a bundle's tile and Shared bindings.

readonly func BundleTileBindingCount() => integer {0..16}
begin
    var used: integer = 0;
    for slot = 0 to TILE_BINDING_SLOTS - 1 do
        if _BundleTileBindings[[slot]].valid then used = used + 1; end;
    end;
    return used as integer {0..16};
end;

// Sources and destinations count alike.
readonly func BundleSharedBindingCount() => integer {0..4}
begin
    var used: integer = 0;
    for slot = 0 to SHARED_BINDING_SLOTS - 1 do
        if _BundleSharedBindings[[slot]].valid then used = used + 1; end;
    end;
    return used as integer {0..4};
end;

// Is there a Shared binding that no handler has taken?
readonly func BundleSharedBindingsUnconsumed() => boolean
begin
    var found = FALSE;
    for slot = 0 to SHARED_BINDING_SLOTS - 1 do
        let binding = _BundleSharedBindings[[slot]];
        found = found || (binding.valid && !binding.consumed);
    end;
    return found;
end;

// A binding that no PE takes part in leaves only the marker behind.
readonly func BundleHasNoParticipants() => boolean
begin
    let unbound = BundleTileBindingCount() == 0 && BundleSharedBindingCount() == 0;
    return _BundleZeroParticipationSeen && unbound;
end;

// Every PE that some tile binding names.
readonly func BundleTileMaskUnion() => bits(4)
begin
    var named = '0000';
    for slot = 0 to TILE_BINDING_SLOTS - 1 do
        let binding = _BundleTileBindings[[slot]];
        if binding.valid then named = named OR binding.pe_mask; end;
    end;
    return named;
end;

// With no tile binding to carry a mask, the marker decides.
readonly func SelectedBundleTileMaskIsZero() => boolean
begin
    if BundleTileBindingCount() == 0 then return BundleHasNoParticipants(); end;
    return BundleTileMaskUnion() == '0000';
end;

// The tile bindings all have one mask just when each equals their union.
readonly func SelectedBundleTileMasksLegal() => boolean
begin
    let named = BundleTileMaskUnion();
    var agree = TRUE;
    for slot = 0 to TILE_BINDING_SLOTS - 1 do
        let binding = _BundleTileBindings[[slot]];
        if binding.valid && binding.pe_mask != named then agree = FALSE; end;
    end;
    return agree;
end;

// Several PEs may write one Shared destination only by assembling it.
readonly func BundleSharedDestinationAssemblyPolicyLegal() => boolean
begin
    var legal = TRUE;
    for slot = 0 to SHARED_BINDING_SLOTS - 1 do
        let binding = _BundleSharedBindings[[slot]];
        if binding.valid && binding.size_code != 0 && !binding.assemble then
            legal = legal && PEMaskPopulation(binding.pe_mask) < 2;
        end;
    end;
    return legal;
end;

// Looks at the first `count` slots only, so it relies on the bindings having no gap.
readonly func BundleMatrixSharedSourcesReady(count: integer {0..4}) => boolean
begin
    var ready = TRUE;
    for slot = 0 to SHARED_BINDING_SLOTS - 1 do
        let binding = _BundleSharedBindings[[slot]];
        if slot < count && binding.valid && binding.size_code == 0 then
            ready = ready && SharedTilePublished(binding.shared_tile_id);
        end;
    end;
    return ready;
end;

// An operand that is absent, or names a free register, agrees with any type.
readonly func TileOperandAgrees(
    operation: TileOperationIndex, field: TileOperandField, register: TileIndex,
    expected: TileDataType) => boolean
begin
    if !TileOperandPresent(operation, field) || !_Tiles[[register]].allocated then return TRUE; end;
    return _Tiles[[register]].data_type == expected;
end;
