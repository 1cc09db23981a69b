// Any one line, and how far the rows lie from it, added up apart from the fit's own sums.

var _Fixed: real;
var _PerTile: real;
var _AllOnLine: boolean = TRUE;
// The normal equations say that both of these are zero.
var _Residual: real;
var _ResidualByWidth: real;

func ChooseLine(fixed: real, per_tile: real)
begin
    _Fixed = fixed;
    _PerTile = per_tile;
end;

func FoldRowBesideLine(count: real, width: real, seconds: real)
begin
    FoldRow(count, width, seconds);
    let residual = seconds - count * (_Fixed + _PerTile * width);
    _AllOnLine = _AllOnLine && residual == 0.0;
    _Residual = _Residual + residual;
    _ResidualByWidth = _ResidualByWidth + residual * width;
end;
