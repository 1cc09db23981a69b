// A second census that is given the clean descriptors only.

var _Twin: Census;

func SwapTwins()
begin
    let census = _Census;
    _Census = _Twin;
    _Twin = census;
end;

func RecordInBoth(family: Name, function: Name, width: Width, seconds: Number)
begin
    - = CensusRecord(family, function, width, seconds);
    SwapTwins();
    - = CensusRecord(family, function, width, seconds);
    SwapTwins();
end;

// The fit of the census, and then that of its twin.
func FitBoth(family: Name) => (Fit, Fit)
begin
    let with_recoveries = CensusFit(family);
    SwapTwins();
    let without = CensusFit(family);
    SwapTwins();
    return (with_recoveries, without);
end;
