// A function named Safe... cannot fail, and one named Fails... can. Most need a solver to tell.
type Colour of enumeration {Red, Green, Blue, Black};
type Trouble of exception {-};
type Cell of record {used: boolean, size: integer {0..300}};
var cells: array [[100]] of Cell;
var cursor: integer {0..200};

func SafePlain(x: integer) => integer begin return x + 1; end;
func SafeByType(x: bits(8)) => bits(4) begin return x[3:0]; end;
func SafeGuardedIndex() => boolean begin return cursor < 100 && cells[[cursor]].used; end;
func SafeCast(x: integer) => integer {0..7} begin return (x MOD 8) as integer {0..7}; end;
func SafeCaught() begin try throw Trouble {-}; catch when Trouble => pass; end; end;
func SafeLongLoop(n: integer {0..100000})
begin
    for i = 0 to n do assert i <= n; end;
end;

func FailsAssertion(x: integer) begin assert x != 1234; end;
func FailsInState() begin assert !(cells[[42]].used && cells[[42]].size == 77); end;
func FailsIndex() => boolean begin return cursor <= 100 && cells[[cursor]].used; end;
func FailsCast(x: integer) => integer {0..7}
begin
    return if x < 0 || x > 8 then 0 else x as integer {0..7};
end;
func FailsSlice(x: bits(8), i: integer {0..9}) => bit begin return if i == 9 then '0' else x[i]; end;
func FailsDivision(x: integer) => integer begin return 10 DIVRM Abs(x - 50); end;
func FailsCase(c: Colour) => integer
begin
    case c of when Red => return 1; when Green, Black => return 2; end;
end;
func FailsUnreachable(x: bits(16)) begin if x == '1010000000000101' then unreachable; end; end;
func FailsUncaught(x: integer) begin if x == 99 then throw Trouble {-}; end; end;
func FailsLoopLimit(n: integer {0..9})
begin
    var i: integer = 0;
    while i < n && n != 9 looplimit 5 do i = i + 1; end;
end;
func FailsRecursionLimit(n: integer {0..9}) recurselimit 4
begin
    if n > 0 && n < 9 then FailsRecursionLimit((n - 1) as integer {0..9}); end;
end;
func FailsInLibrary(x: integer {0..99}) => integer begin return FloorLog2(Abs(x - 31)); end;
func FailsInLibraryBody(x: integer {0..99}) => integer begin return CeilLog2(Abs(x - 31)); end;
func FailsInSixthPass(n: integer {0..100000})
begin
    var product: integer = 1;
    if n < 50 then for i = 0 to n do product = product + product; assert product != 64; end; end;
end;
func FailsOnChoice() begin let x = ARBITRARY: integer; assert x != 5; end;
func FailsAtAnyWidth{N}(x: bits(N)) => bit begin return x[3]; end;
accessor FailsAccess(i: integer) <=> size: integer {0..300}
begin
    getter return cells[[i]].size; end;
    setter cells[[i]].size = size; end;
end;

// The loops make these three heavy enough to be hidden from their callers.
func SafeHeavyTest(x: integer) => boolean
begin
    var count: integer = 0;
    for i = 0 to 1 do for j = 0 to 1 do if x > 10 * i + j then count = count + 1; end; end; end;
    return count == 4;
end;
func FailsHeavily(x: integer)
begin
    for i = 0 to 1 do for j = 0 to 1 do assert x > 10 * i + j; end; end;
end;
func SafeHeavyWrite()
begin
    for i = 0 to 1 do for j = 0 to 1 do cursor = (150 + i + j) as integer {0..200}; end; end;
end;
func SafeBehindGuard(x: integer) begin if SafeHeavyTest(x) then FailsHeavily(x); end; end;
func FailsBehindGuard(x: integer) begin if SafeHeavyTest(x - 700) then FailsHeavily(x - 701); end; end;
func FailsAfterWrite(x: integer)
begin
    cursor = 0;
    if x == 321 then SafeHeavyWrite(); end;
    cells[[cursor]].used = TRUE;
end;

// Neither has a check of its own, and they call each other.
func FailsPing(x: integer) begin if x == 7 then FailsPong(x + 1); end; end;
func FailsPong(x: integer) begin if x == 8 then FailsAssertion(1234); else FailsPing(x); end; end;

// Its test cannot use this name for what the call returns.
func FailsWithResult(result: integer) => integer begin assert result != 2; return result; end;

// Their tests have to spell these types with the `config` name, not with its value.
config LANES: integer {1..64} = 8;
type Lane of integer {0..LANES};
var lane: integer {0..LANES} = 0 as integer {0..LANES};
func FailsWithConfigBound(x: integer {0..LANES - 1}, y: Lane) begin assert x + y != 12; end;
func FailsWithConfigState() begin assert lane != 5; end;
func FailsWithConfigSizes(mask: bits(LANES), row: array [[LANES]] of integer)
begin
    assert UInt(mask) != 3 || row[[2]] != 1;
end;
