// Faults, and the taking back or settling of what a bundle holds.

readonly func ReadTPC() => Word
begin
    return _TPC;
end;

// The trap context, which would keep the address, is outside this model.
func SetFault(code: FaultCode, address: Word)
begin
    _LastFault = code;
end;

func DiscardBundleSubviewMaterializations()
begin
    _BundleResources.temporaries = Zeros{TILE_BINDING_SLOTS};
end;

func RollBackBundleTileDestinations()
begin
    _BundleResources.destinations = Zeros{TILE_BINDING_SLOTS};
end;

func AbortBundleLocalGenerationsForBundle()
begin
    _BundleResources.local_generations = Zeros{TILE_BINDING_SLOTS};
end;

func AbortBundleSharedGenerationsForBundle()
begin
    _BundleResources.shared_generations = Zeros{SHARED_BINDING_SLOTS};
end;

// Records this bundle as a writer of each Local generation that it has open.
func CommitBundleLocalGeneration()
begin
    _BundleResources.recorded_writers =
        _BundleResources.recorded_writers OR _BundleResources.local_generations;
end;

func RetireBundleConsumerDependencies()
begin
    _BundleResources.consumer_dependencies = Zeros{TILE_BINDING_SLOTS};
end;

// Releases nothing: the sources stay allocated.
func FinalizeBundleTileAttempt(status: TileExecutionStatus)
begin
    _BundleFinalStatus = status;
end;
