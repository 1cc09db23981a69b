encoding: rv32im
properties:
  - id: each-instruction-is-as-stated
    says: Every word does what statements/instructions.asl says, and nothing else.
    same: [Step, Stated]
    from: any

  - id: no-word-fails
    safe: Step
    from: any

  - id: fetch-never-fails
    says: After reset, a fetch stays within the memory.
    safe: Run

  - id: x0-is-zero
    invariant: IsZero(X[[0]])

  - id: pc-is-aligned
    says: No program can make the PC, or an address that it is loaded from, misaligned.
    invariant: IsZero(PC[1:0]) && IsZero(MEPC[1:0]) && IsZero(MTVec[1:0])

  - id: traps-are-precise
    says: A word that traps changes only the record of the trap, which names that word's address.
    call: Step
    from: any
    ensures: >-
      result == Outcome_Trapped ==>
      (MEPC == old(PC) && PC == MTVec && CurrentMode == Mode_Machine && !MStatus.mie &&
       unchanged_except(PC, MEPC, MCause, MTVal, MStatus, CurrentMode))

  - id: words-fall-through
    says: A word that retires moves the PC on by four.
    call: Step
    from: any
    ensures: result == Outcome_Retired ==> PC == old(PC) + 4
    except: [JAL, JALR, BEQ, BNE, BLT, BGE, BLTU, BGEU, MRET]

  - id: only-stores-write-memory
    call: Step
    from: any
    ensures: unchanged(Memory)
    except: [SB, SH, SW]

  - id: only-rd-is-written
    call: Step
    from: any
    forall: {register: Register}
    ensures: register != UInt(word[11:7]) ==> unchanged(X[[register]])

  - id: retired-words-are-counted
    call: Step
    from: any
    ensures: Retired == old(Retired) + (if result == Outcome_Retired then 1 else 0)

  - id: user-mode-is-confined
    says: Short of a trap, a program in user mode stays there and changes no machine register.
    call: Step
    requires: CurrentMode == Mode_User
    ensures: >-
      result == Outcome_Retired ==>
      unchanged(CurrentMode, MStatus, MTVec, MEPC, MCause, MTVal, MScratch)

  - id: return-undoes-a-trap
    call: TrapAndReturn
    ensures: unchanged(X, Memory, PC, CurrentMode, MStatus.mie)

  - id: reset-enters-machine-mode
    from: init
    invariant: CurrentMode == Mode_Machine && !MStatus.mie

  - id: user-mode-can-trap
    reachable: MCause == CAUSE_USER_CALL[31:0] && MStatus.mpp == Mode_User && !IsZero(MEPC)
