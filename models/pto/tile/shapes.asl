// How capacity, element width, shape and layout constrain one another.

constant SHARED_CELL_BYTES = 128;
constant SHARED_POOL_BYTES = 262144;

pure func TileElementBits(data_type: TileDataType) => integer {4, 8, 16, 32, 64}
begin
    case data_type of
        when TileDataType_FP64, TileDataType_S64, TileDataType_U64 =>
            return 64;
        when TileDataType_FP32, TileDataType_TF32, TileDataType_HF32,
             TileDataType_S32, TileDataType_U32 =>
            return 32;
        when TileDataType_FP16, TileDataType_BF16, TileDataType_S16, TileDataType_U16 =>
            return 16;
        when TileDataType_HiF8, TileDataType_E4M3, TileDataType_E5M2, TileDataType_E3M2,
             TileDataType_E2M3, TileDataType_E8M0, TileDataType_S8, TileDataType_U8 =>
            return 8;
        otherwise =>
            return 4;
    end;
end;

pure func SharedTileCapacityLimitBytes() => integer {0..262144}
begin
    return SHARED_POOL_BYTES;
end;

readonly func SharedTileCapacityInUse() => integer
begin
    var bytes: integer = 0;
    for slot = 0 to SHARED_TILE_COUNT - 1 do
        if _SharedTiles[[slot]].descriptor_valid then
            bytes = bytes + _SharedTiles[[slot]].tile.capacity_bytes;
        end;
    end;
    return bytes;
end;

// The parameter's type already bounds it by the size of the pool.
pure func SharedTileCapacityIsLegal(capacity_bytes: integer {0..262144}) => boolean
begin
    return capacity_bytes != 0 && capacity_bytes MOD SHARED_CELL_BYTES == 0;
end;

// The cast fails for a capacity too small for one element.
pure func TileLogicalElementCapacity(
    capacity_bytes: integer {0..262144}, data_type: TileDataType) => integer {1..524288}
begin
    return ((8 * capacity_bytes) DIVRM TileElementBits(data_type)) as integer {1..524288};
end;

pure func TileColumnsArePowerOfTwo(columns: integer {0..65535}) => boolean
begin
    let pattern = columns[15:0];
    return columns != 0 && (pattern AND (pattern - 1)) == Zeros{16};
end;

// The elements fill the capacity exactly.
pure func TileShapeMatchesCapacity(
    capacity_bytes: integer {0..262144}, rows: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType) => boolean
begin
    return rows != 0 && TileColumnsArePowerOfTwo(columns) &&
           rows * columns * TileElementBits(data_type) == 8 * capacity_bytes;
end;

// The row count that makes the shape match the capacity, or 0 when there is none.
pure func DerivedTileRows(
    capacity_bytes: integer {0..262144}, columns: integer {0..65535},
    data_type: TileDataType) => integer {0..65535}
begin
    if !TileColumnsArePowerOfTwo(columns) then return 0; end;
    let bits_in_row: integer = columns * TileElementBits(data_type);
    let whole_rows: integer = (8 * capacity_bytes) DIVRM bits_in_row;
    let exact = (8 * capacity_bytes) MOD bits_in_row == 0;
    return if exact && whole_rows <= 65535 then whole_rows as integer {0..65535} else 0;
end;

pure func TileDescriptorShapeLegal(
    capacity_bytes: integer {0..262144}, columns: integer {0..65535},
    valid_rows: integer {0..65535}, valid_columns: integer {0..65535},
    data_type: TileDataType) => boolean
begin
    let derived = DerivedTileRows(capacity_bytes, columns, data_type);
    return derived != 0 && valid_rows <= derived && valid_columns <= columns;
end;

// Tries 128 bytes, 256 bytes and so on up to the whole pool.
pure func MinimumTileCapacityBytesForShape(
    columns: integer {0..65535}, valid_rows: integer {0..65535},
    valid_columns: integer {0..65535}, data_type: TileDataType) => integer {0..262144}
begin
    for doublings = 0 to 11 do
        let bytes = (SHARED_CELL_BYTES << doublings) as integer {0..262144};
        if TileDescriptorShapeLegal(bytes, columns, valid_rows, valid_columns, data_type) then
            return bytes;
        end;
    end;
    return 0;   // no capacity holds the shape
end;

pure func TileLayoutIsCube(layout: TileLayout) => boolean
begin
    return layout IN {TileLayout_CUBE_M16, TileLayout_CUBE_M32, TileLayout_CUBE_N8};
end;

// ZN and NZ cut a tile into blocks of 16 rows by 256 bits.
pure func TileBlockColumns(data_type: TileDataType) => integer {4..64}
begin
    return (256 DIVRM TileElementBits(data_type)) as integer {4..64};
end;

readonly func TileGenericIndexingPermitted(tile: TileInfo) => boolean
begin
    if tile.layout IN {TileLayout_ZN, TileLayout_NZ} then
        return tile.rows MOD 16 == 0 && tile.columns MOD TileBlockColumns(tile.data_type) == 0;
    end;
    return tile.layout IN {TileLayout_RowMajor, TileLayout_ColumnMajor};
end;
