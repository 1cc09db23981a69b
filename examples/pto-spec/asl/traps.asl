// The context that a trap saves, and ACRE, which returns to it.

// All the state of the program, of its queues and of the block that is open.
readonly func LiveContext(ring: AccessControlRing) => TrapContext
begin
    return TrapContext {
        valid = TRUE, source_acr = ring, core_state = _SystemRegisters.core_state,
        tpc = _PC, bpc = _BPC, return_address = _ReturnAddress, predicates = _PredicateRegisters,
        t_queue = _TQueue, t_queue_valid = _TQueueValid,
        u_queue = _UQueue, u_queue_valid = _UQueueValid,
        barg = _BARG, commit_argument = _CommitArgument,
        bundle_active = _BundleActive, bundle_body_active = _BundleBodyActive,
        bundle_argument = _BundleArgument, bundle_argument_kind = _BundleArgumentKind,
        bundle_commit_target_set = _BundleCommitTargetSet,
        bundle_condition_set = _BundleConditionSet,
        system_block_terminal_pending = _SystemBlockTerminalPending,
        bundle_sequential_pc = _BundleSequentialPC,
        frame_stack_return_target = _FrameStackReturnTarget,
        bundle_operation = _BundleOperation, bundle_hint = _BundleHint,
        bundle_dimensions = _BundleDimensions, bundle_dimension_present = _BundleDimensionPresent,
        bundle_scalar_bindings = _BundleScalarBindings, bundle_tile_bindings = _BundleTileBindings,
        bundle_shared_bindings = _BundleSharedBindings,
        bundle_zero_participation_seen = _BundleZeroParticipationSeen,
        bundle_control_attributes = _BundleControlAttributes,
        bundle_data_attributes = _BundleDataAttributes,
        bundle_data_attributes_present = _BundleDataAttributesPresent,
        bundle_fixed_point_attributes = _BundleFixedPointAttributes,
        memory_copy_template = _MemoryCopyTemplate, frame_template = _FrameTemplate};
end;

readonly func Banked(ring: AccessControlRing, low: integer {0..4095}) => Word
begin
    return _ExtendedSystemRegisters[[BankedAt(ring, low)]];
end;

pure func SavedKind(code: bits(4)) => BundleKind
begin
    case UInt(code) of
        when 0 => return BundleKind_Standard;
        when 1 => return BundleKind_Floating;
        when 2 => return BundleKind_System;
        when 5 => return BundleKind_TileElement;
        when 6 => return BundleKind_TileMemory;
        when 7 => return BundleKind_TileMatrix;
        when 8 => return BundleKind_FrameTemplate;
    end;
end;

pure func SavedTransfer(code: bits(3)) => BundleTransfer
begin
    case UInt(code) of
        when 0 => return BundleTransfer_Fallthrough;
        when 1 => return BundleTransfer_Direct;
        when 2 => return BundleTransfer_Conditional;
        when 3 => return BundleTransfer_Call;
        when 4 => return BundleTransfer_Return;
        when 5 => return BundleTransfer_Indirect;
        when 6 => return BundleTransfer_IndirectCall;
    end;
end;

// A handler may edit the part that is also kept in system registers, and their copy counts.
readonly func SavedContext(ring: AccessControlRing) => TrapContext
begin
    var saved = _TrapContexts[[ring]];
    let control = Banked(ring, 0xf40);
    saved.core_state = Banked(ring, 0xf00);
    saved.source_acr = UInt(control[3:0]);
    saved.bundle_active = control[5] == '1';
    saved.bundle_body_active = control[6] == '1';
    saved.barg = BundleArgumentRegister {
        block_type = SavedKind(control[10:7]), transfer_type = SavedTransfer(control[13:11]),
        taken = control[14] == '1', bpcn = Banked(ring, 0xf42)};
    saved.bpc = Banked(ring, 0xf41);
    saved.tpc = Banked(ring, 0xf43);
    saved.return_address = Banked(ring, 0xf44);
    for age = 0 to 3 do
        saved.t_queue[[age]] = Banked(ring, 0xf45 + age);
        saved.u_queue[[age]] = Banked(ring, 0xf49 + age);
    end;
    return saved;
end;

// The copy of CORE_STATE also says where the trap came from.
readonly func ContextToSave(ring: AccessControlRing) => TrapContext
begin
    var context = LiveContext(ring);
    context.core_state[4:0] = BitOf(_BundleBodyActive) :: ring[3:0];
    return context;
end;

readonly func StatedRecoverable(ring: AccessControlRing) => boolean
begin
    let control = Banked(ring, 0xf40);
    return _TrapContexts[[ring]].valid && control[4] == '1' && IsZero(control[63:15]) &&
        UInt(control[10:7]) IN {0..2, 5..8} && control[13:11] != '111' && control[6:5] != '10' &&
        control[3:0] == Banked(ring, 0xf00)[3:0] &&
        Banked(ring, 0xf41)[0] == '0' && Banked(ring, 0xf43)[0] == '0';
end;

pure func TrapNumberOf(fault: FaultCode) => integer
begin
    case fault of
        when Fault_None, Fault_ExecutionStateCheck => return 0;
        when Fault_IllegalInstruction => return 4;
        when Fault_TileLegality, Fault_TileAllocation, Fault_BundleControl, Fault_BundlePostCommit =>
            return 5;
        when Fault_ServiceRequest => return 6;
        when Fault_InstructionPC => return 32;
        when Fault_InstructionPage => return 33;
        when Fault_DataAlignment => return 34;
        when Fault_DataPage => return 35;
        when Fault_HardwareBreakpoint => return 49;
        when Fault_SoftwareBreakpoint => return 50;
        when Fault_HardwareWatchpoint => return 51;
        when Fault_Assert => return 52;
    end;
end;

// Ring 0 handles its own faults, and ring 1 all others. With no vector, the PC goes to the address.
func StatedTrap(fault: FaultCode, address: Word)
begin
    let ring: AccessControlRing = if _CurrentACR == 0 then 0 else 1;
    SaveTrapContext(ring, _CurrentACR);
    (_LastFault, _FaultAddress) = (fault, address);
    (_ACRTrapNumber[[ring]], _ACRTrapCause[[ring]]) = (TrapNumberOf(fault)[5:0], Zeros{24});
    (_ACRTrapArgumentValid[[ring]], _ACRTrapArgument0[[ring]]) = (TRUE, address);
    _ACRTrapAsynchronous[[ring]] = FALSE;
    (_CurrentACR, _SystemRegisters.core_state[3:0]) = (ring, ring[3:0]);
    _PC = if IsZero(Banked(ring, 0xf01)) then address else Banked(ring, 0xf01);
end;

func StatedAcre(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if !SystemBodyIsOpen() then return Reject(Fault_BundleControl); end;
    if !(instruction[23:20] IN {'0000', '0001'}) then return Reject(Fault_IllegalInstruction); end;
    ArchitectureEnterRequest(instruction[23:20]);
    return if _LastFault == Fault_None then PTOInstruction_Executed else PTOInstruction_Rejected;
end;

// The fault that a request to return meets first in a system block.
readonly func FaultOfReturn(request: bits(4)) => FaultCode
begin
    if UInt(request) > 1 then return Fault_IllegalInstruction; end;
    if !StatedRecoverable(_CurrentACR) then return Fault_ExecutionStateCheck; end;
    let is_taken = _BARG.transfer_type != BundleTransfer_Fallthrough &&
        (_BARG.transfer_type != BundleTransfer_Conditional || _BARG.taken);
    if _BundleSequentialPC[0] == '1' || (is_taken && _BARG.bpcn[0] == '1') then
        return Fault_InstructionPC;
    end;
    if _BundleControlAttributes.dimension_reduction then return Fault_BundleControl; end;
    return if _BundleControlAttributes.trap_enabled then Fault_BundlePostCommit else Fault_None;
end;
