// The forms that set a block's target, or read its arguments or a system register.

readonly func IsInSystemBody() => boolean
begin
    return _BundleActive && _BundleBodyActive && _BARG.block_type == BundleKind_System;
end;

readonly func SystemBodyIsOpen() => boolean
begin
    if _SystemBlockTerminalPending then return FALSE; end;
    return IsInSystemBody();
end;

readonly func HasTarget() => boolean
begin
    return _BundleActive && _BARG.block_type IN {BundleKind_Standard, BundleKind_Floating};
end;

readonly func MayStandHere(operation: ScalarOperation) => boolean
begin
    if _SystemBlockTerminalPending then return FALSE; end;
    if IsCommitConditionSetter(operation) then return MaySetCondition(); end;
    if IsSystemBlockScalarOperation(operation) then return IsInSystemBody(); end;
    case operation of
        when ScalarOperation_SETC_TGT => return HasTarget();
        when ScalarOperation_C_SETC_TGT => return HasTarget() && !_BundleCommitTargetSet;
        when ScalarOperation_LSRGET => return _BundleActive && _BundleBodyActive;
        otherwise => return TRUE;
    end;
end;

func StatedTarget(value: Word)
begin
    if HasTarget() then _BARG.bpcn = value; else SetFault(Fault_BundleControl, _PC); end;
end;

func StatedFirstTarget(value: Word)
begin
    if HasTarget() && !_BundleCommitTargetSet then (_BARG.bpcn, _BundleCommitTargetSet) = (value, TRUE);
    else SetFault(Fault_BundleControl, _PC);
    end;
end;

func StatedLongSetcTgt(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending || !HasTarget() then return Reject(Fault_BundleControl); end;
    if !SourceIsReady(instruction[19:15]) then return Reject(Fault_IllegalInstruction); end;
    _BARG.bpcn = SourceValue(instruction[19:15]);
    return Retire(32);
end;

func StatedShortSsrget(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    let id = UInt(instruction[10:6]);
    if !SystemBodyIsOpen() then return Reject(Fault_BundleControl); end;
    if !(id IN {0, 1, 16}) then return Reject(Fault_IllegalInstruction); end;
    let own = _SystemRegisters;
    Deliver('11111', if id == 0 then own.thread_ptr else if id == 1 then own.global_ptr else own.cycle);
    return Retire(16);
end;

pure func BitOf(is_set: boolean) => bit
begin
    return if is_set then '1' else '0';
end;

readonly func ControlWord() => Word
begin
    let own = _BundleControlAttributes;
    let transfer = BitOf(_BARG.taken) :: PTOv0BundleTransferCode(_BARG.transfer_type);
    return ZeroExtend{64}(
        BitOf(own.dimension_reduction) :: BitOf(own.far) :: BitOf(own.release) ::
        BitOf(own.acquire) :: BitOf(own.atomic) :: (if HasTarget() then transfer else '0000') ::
        PTOv0BundleKindCode(_BARG.block_type));
end;

func StatedLsrget(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    let id = UInt(instruction[31:20]);
    let is_in_place = _BundleActive && _BundleBodyActive && (id IN {0, 2} || (id == 1 && HasTarget()));
    if _SystemBlockTerminalPending || !is_in_place then return Reject(Fault_BundleControl); end;
    Deliver(instruction[11:7], if id == 0 then _BPC else if id == 1 then _BARG.bpcn else ControlWord());
    return Retire(32);
end;

// The forms that maintain translations. Bits 21 and 20 say what is dropped.

func StatedTlbWord(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if !SystemBodyIsOpen() then return Reject(Fault_BundleControl); end;
    if !SourceIsReady(instruction[19:15]) then return Reject(Fault_IllegalInstruction); end;
    let operand = SourceValue(instruction[19:15]);
    case instruction[21:20] of
        when '00' => ExecuteMaintenance(Maintenance_TLB_IA, operand);
        when '01' => ExecuteMaintenance(Maintenance_TLB_IV, operand);
        when '10' => ExecuteMaintenance(Maintenance_TLB_IAV, operand);
        when '11' => ExecuteMaintenance(Maintenance_TLB_IALL, Zeros{64});
    end;
    return RetireUnlessFaulted();
end;

func StatedTlbMaintenance(operation: MaintenanceOperation, operand: Word)
begin
    let takes_address = operation IN {Maintenance_TLB_IV, Maintenance_TLB_IAV};
    if _CurrentACR != 0 || (operation == Maintenance_TLB_IA && !IsZero(operand[63:16])) then
        SetFault(Fault_IllegalInstruction, _PC);
    elsif takes_address && operand != SignExtend{64}(operand[47:0]) then
        SetFault(Fault_DataPage, operand);
    else
        _TLBEpoch = _TLBEpoch + 1;
        (_LastMaintenanceOperation, _LastMaintenanceOperand) = (operation, operand);
    end;
end;

// The forms that get, set and swap a system register.

pure func StatedRegisterClass(address: SystemRegisterAddress) => SystemRegisterAccess
begin
    let (whole, low) = (UInt(address), UInt(address[11:0]));
    if whole > 0xffff then return SystemRegisterAccess_Unknown; end;
    if low == 0xf0a then return SystemRegisterAccess_WriteOnly; end;
    if whole IN {0x10, 0x21..0x24, 0x26, 0x27, 0x50, 0x51, 0xc00} ||
       low IN {0xf08, 0xf09, 0xf20, 0xf80} then
        return SystemRegisterAccess_ReadOnly;
    end;
    if whole IN {0, 1, 0x20, 0x25, 0x1f10..0x1f16} ||
       low IN {0xf00..0xf03, 0xf05..0xf07, 0xf21, 0xf30, 0xf31, 0xf40..0xf51, 0xf90..0xf97, 0xfa0,
               0xfa1, 0xfb0..0xfb7} then
        return SystemRegisterAccess_ReadWrite;
    end;
    return SystemRegisterAccess_Unknown;
end;

// Each ring has a bank of the registers from 0xf00 up, and only ring 0 reaches any of them.
readonly func RegisterAllows(address: SystemRegisterAddress, one_way: SystemRegisterAccess) => boolean
begin
    let class = SystemRegisterAccessOf(address);
    return (class == one_way || class == SystemRegisterAccess_ReadWrite) &&
        (_CurrentACR == 0 || address[11:8] != '1111');
end;

func StatedRegisterRead(address: SystemRegisterAddress) => Word
begin
    if !RegisterAllows(address, SystemRegisterAccess_ReadOnly) then
        SetFault(Fault_IllegalInstruction, _PC);
        return Zeros{64};
    end;
    let (own, ring) = (_SystemRegisters, UInt(address[15:12]));
    case UInt(address[11:0]) of
        when 0x000 => return own.thread_ptr;
        when 0x001 => return own.global_ptr;
        when 0x010, 0xc00, 0xf20 => return own.cycle;
        when 0x020 => return own.core_state;
        when 0x021 => return own.core_id;
        when 0x022 => return own.vendor;
        when 0x023 => return own.version;
        when 0x024 => return own.core_feature;
        when 0x025 => return own.core_feature_enable;
        when 0x026 => return own.thread_id;
        when 0x027 => return own.tile_capacity;
        when 0x050 => return own.blocknum;
        when 0x051 => return own.blockid;
        when 0xf02 =>
            return BitOf(_ACRTrapAsynchronous[[ring]]) :: BitOf(_ACRTrapArgumentValid[[ring]]) ::
                Zeros{14} :: _ACRTrapCause[[ring]] :: Zeros{18} :: _ACRTrapNumber[[ring]];
        when 0xf03 => return _ACRTrapArgument0[[ring]];
        when 0xf08, 0xf09 => RefreshTimerPending(ring);
        otherwise => pass;
    end;
    return _ExtendedSystemRegisters[[UInt(address[15:0])]];
end;

func StatedRegisterWrite(address: SystemRegisterAddress, value: Word)
begin
    if !RegisterAllows(address, SystemRegisterAccess_WriteOnly) then
        SetFault(Fault_IllegalInstruction, _PC);
        return;
    end;
    let ring = UInt(address[15:12]);
    case UInt(address[11:0]) of
        when 0x000 => _SystemRegisters.thread_ptr = value;
        when 0x001 => _SystemRegisters.global_ptr = value;
        when 0x020 => (_SystemRegisters.core_state, _CurrentACR) = (value, UInt(value[3:0]));
        when 0x025 => _SystemRegisters.core_feature_enable = value;
        when 0xf02 =>
            _ACRTrapAsynchronous[[ring]] = value[63] == '1';
            _ACRTrapArgumentValid[[ring]] = value[62] == '1';
            (_ACRTrapCause[[ring]], _ACRTrapNumber[[ring]]) = (value[47:24], value[5:0]);
        when 0xf03 => _ACRTrapArgument0[[ring]] = value;
        when 0xf0a =>
            if IsZero(value[63:6]) then ClearInterruptPending(ring, UInt(value[5:0])); end;
            (_ACRTrapAsynchronous[[ring]], _ACRTrapArgumentValid[[ring]]) = (FALSE, FALSE);
        otherwise =>
            _ExtendedSystemRegisters[[UInt(address[15:0])]] = value;
            if UInt(address[11:0]) == 0xf21 then RefreshTimerPending(ring); end;
    end;
end;

readonly func RegisterMayBeSwapped(address: SystemRegisterAddress) => boolean
begin
    return RegisterAllows(address, SystemRegisterAccess_ReadWrite);
end;

func StatedRegisterSwap(address: SystemRegisterAddress, value: Word) => Word
begin
    if !SystemRegisterSwapPermitted(address) then
        SetFault(Fault_IllegalInstruction, _PC);
        return Zeros{64};
    end;
    let found = ReadSystemRegisterAddress(address);
    if _LastFault == Fault_None then WriteSystemRegisterAddress(address, value); end;
    return found;
end;

pure func BankedAt(ring: AccessControlRing, low: integer {0..4095}) => SystemRegisterFileIndex
begin
    return (4096 * ring + low) as SystemRegisterFileIndex;
end;

// The top interrupt is the pending one with the lowest number, or 0.
func MarkInterrupt(ring: AccessControlRing, id: InterruptID, is_pending: boolean)
begin
    _ExtendedSystemRegisters[[BankedAt(ring, 0xf08)]][id] = BitOf(is_pending);
    let pending = _ExtendedSystemRegisters[[BankedAt(ring, 0xf08)]];
    var top = Zeros{64};
    for each = 63 downto 0 do
        if pending[each] == '1' then top = each[63:0]; end;
    end;
    _ExtendedSystemRegisters[[BankedAt(ring, 0xf09)]] = top;
end;

func StatedInterruptEnd(ring: AccessControlRing, id: InterruptID)
begin
    MarkInterrupt(ring, id, FALSE);
end;

func StatedTimerRefresh(ring: AccessControlRing)
begin
    let due = UInt(_ExtendedSystemRegisters[[BankedAt(ring, 0xf21)]]);
    MarkInterrupt(ring, if ring == 0 then 1 else 3, due != 0 && due <= UInt(_SystemRegisters.cycle));
end;

func StatedSsrget(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if !SystemBodyIsOpen() then return Reject(Fault_BundleControl); end;
    let value = ReadSystemRegisterAddress(Zeros{12} :: instruction[31:20]);
    if _LastFault == Fault_None then Deliver(instruction[11:7], value); end;
    return RetireUnlessFaulted();
end;

func StatedSsrset(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if !SystemBodyIsOpen() then return Reject(Fault_BundleControl); end;
    if !SourceIsReady(instruction[19:15]) then return Reject(Fault_IllegalInstruction); end;
    WriteSystemRegisterAddress(Zeros{12} :: instruction[31:20], SourceValue(instruction[19:15]));
    return RetireUnlessFaulted();
end;

func StatedSsrswap(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if !SystemBodyIsOpen() then return Reject(Fault_BundleControl); end;
    if !SourceIsReady(instruction[19:15]) then return Reject(Fault_IllegalInstruction); end;
    let address = Zeros{12} :: instruction[31:20];
    if !SystemRegisterSwapPermitted(address) then
        SetFault(Fault_IllegalInstruction, _PC);
    else
        let found = SwapSystemRegisterAddress(address, SourceValue(instruction[19:15]));
        if _LastFault == Fault_None then Deliver(instruction[11:7], found); end;
    end;
    return RetireUnlessFaulted();
end;
