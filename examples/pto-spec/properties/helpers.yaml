# The functions that the clauses' statements borrow, or that guard a call more than once. No clause
# speaks of them, so each has its own contract: what it gives, and just where it fails.
encoding: pto
properties:
  - id: $id
    says: $function gives $value.
    call: $function
    from: any
    ensures: result == ($value)
    each:
      - [id, function, value]
      - [bits-of-a-type, TileElementBits, WidthOf(data_type)]
      - [bytes-of-a-type, TileElementBytes, "Max(1, WidthOf(data_type) DIVRM 8)"]
      - [four-bit-types, TileDataTypeIsFourBit, WidthOf(data_type) == 4]
      - [packed-four-bit-types, PackedTileDataTypeIsFourBit, WidthOf(data_type) == 4]
      - [signed-types, TileDataTypeIsSigned, IsSignedInteger(data_type)]
      - [unsigned-types, TileDataTypeIsUnsignedInteger, IsInteger(data_type) && !IsSignedInteger(data_type)]
      - [floating-types, TileDataTypeIsFloating, "!IsInteger(data_type)"]
      - [carrier-types, TileCarrierOnlyDataTypeSupported, "WidthOf(data_type) IN {8..32}"]
      - [nine-common-types, TileA9DataTypeSupported, IsCommon(data_type)]
      - [accumulator-types, TileMatrixAccumulatorDataType, AccumulatorOf(data_type)]
      - [types-of-two-tiles, TileBinaryDataTypeSupported,
         if IsBitwise(operation) then IsScalarInteger(data_type) else IsArithmetic(data_type)]
      - [types-of-one-tile, TileUnaryDataTypeSupported, "UnaryTakes(operation, data_type)"]
      - [types-of-expdif, TileExpandExpdifTypePairLegal, "IsCommonFloat(source_type) &&
          (destination_type == source_type || destination_type == TileDataType_FP32)"]
      - [closed-operations, TileBinaryUsesClosedElementwiseContract, "TRUE"]
      - [exact-operations, TileUnaryUsesClosedElementwiseContract, IsExact(operation)]
      - [special-functions, TileUnaryUsesSFUElementwiseContract, "!IsExact(operation)"]
      - [relations, TileCompareBoolean, "Relates(comparison, left_less && !equal, equal) ||
          (left_less && equal && comparison == TileComparison_LT)"]
      - [padding-of-other-types, TilePadValueForDataType, "AnyPadding(pad_value, data_type)"]
      - [powers-of-two, IsNonzeroPowerOfTwo, "BitCount(value[15:0]) == 1"]
      - [bytes-of-a-predicate, PredicateTileStorageBytes, "WholeSteps(rows * columns, 8)"]
      - [local-capacities, TileCapacityIsLegal, IsLocalCapacity(capacity_bytes)]
      - [shared-capacities, SharedTileCapacityIsLegal, IsSharedCapacity(capacity_bytes)]
      - [layouts-with-an-index, TileGenericIndexingPermitted, HasIndex(tile)]
      - [matching-tiles, TileShapesMatch, "HaveOneExtent(left, right) &&
          (left.storage_kind, left.data_type) == (right.storage_kind, right.data_type)"]
      - [tiles-of-one-shape, TileLogicalShapeMatch, "AreLaidOutAlike(left, right)"]
      - [tiles-of-one-shape-and-type, TileShapeAndTypeMatch, "AreLaidOutAlike(left, right) &&
          TileShapesMatch(_Tiles[[left]], _Tiles[[right]])"]
      - [defined-tiles, TileSourceContentsDefined,
         "TileDescriptorLegal(index) && _Tiles[[index]].contents_defined"]
      - [defined-predicates, TilePredicateValuesLegal, TileSourceContentsDefined(index) && !IsNumeric(index)]
      - [legal-descriptors, TileDescriptorLegal,
         "TileDescriptorConfigured(index) && (HasIndex(_Tiles[[index]]) || !IsNumeric(index))"]
      - [configured-descriptors, TileDescriptorConfigured, "IsWellFormed(_Tiles[[index]])"]
      - [defined-elements, TileLogicalElementDefined, "if IsKeptPacked(tile) && !IsCube(tile.layout)
          then tile.packed_defined_elements[element] == '1' else tile.defined_elements[element] == '1'"]
      - [operands-that-no-word-gives, DefaultTileInstructionOperands, UngivenOperands()]
      - [operands-of-tcvt, TileOperandsLegal_TCVT, "MayConvert(destination, source)"]
      - [initialised-shared-tiles, SharedTileFullyInitialized, "IsFilled(_SharedTiles[[UInt(shared_id)]])"]
      - [published-shared-tiles, SharedTilePublished,
         "IsFilled(_SharedTiles[[UInt(shared_id)]]) && _SharedTiles[[UInt(shared_id)]].published"]
      - [legal-shared-tiles, SharedTileDescriptorLegal, "IsSoundShare(_SharedTiles[[UInt(shared_id)]])"]
      - [compatible-descriptors, SharedTileDescriptorsCompatible, "DescribeOneTile(left, right)"]
      - [compatible-updates, SharedTileUpdateCompatible, "MayShare(shared_id, tile, pe_mask)"]
      - [undefined-shared-words, UndefinedSharedTileWord, "element[63:0] XOR ZeroExtend{64}(shared_id)"]
      - [wide-products, MultiplyWideUnsigned, "(UInt(left) * UInt(right))[127:0]"]
      - [places-of-operations, ScalarOperationApplicable, MayStandHere(operation)]
      - [conditions, ConditionHolds, "Satisfies(condition, left, right)"]
      - [float-type-codes, ScalarFPSourceTypeCode,
         "if source_type[1] == '0' then ZeroExtend{5}(source_type) else Ones{5}"]
      - [supported-float-types, ScalarFPTypeCodeSupported, "!(UInt(data_type) IN {15..31})"]
      - [float-sources, NormalizeScalarFPSource,
         "if UInt(data_type) == 1 then LowBits(TileDataType_FP32, value) else value"]
      - [float-zeros, ScalarFPCarrierIsZero,
         "IsZero(Magnitude(if UInt(data_type) == 1 then TileDataType_FP32 else TileDataType_FP64, value))"]
      - [order-of-floats, ScalarFPEncodingLess,
         "StatedComparison(TileComparison_LT, FloatOf(source_type), left, right)"]
      - [rank-of-a-double, ScalarFP64OrderKey, "(Rank(TileDataType_FP64, value) + 2 ^ 63)[63:0]"]
      - [rank-of-a-single, ScalarFP32OrderKey,
         "(Rank(TileDataType_FP32, ZeroExtend{64}(value)) + 2 ^ 31)[31:0]"]
      - [active-rounding, ScalarFPActiveRoundingMode, "ScalarRounding(_SystemRegisters.core_state[39:37])"]
      - [rounding-of-a-bundle, DecodeBundleRoundingSelection, BundleRounding(encoded)]

  - id: $id
    says: $function gives what $stated does, and fails just where that does.
    same: [$function, $stated]
    from: any
    each:
      - [id, function, stated]
      - [integer-operands, TileIntegerOperandValue, StatedOperand]
      - [unsigned-operands, TileUnsignedElementValue, StatedUnsignedOperand]
      - [shift-counts, TileIntegerShiftAmount, StatedShiftCount]
      - [integer-results, NormalizeTileInteger, StatedIntegerResult]
      - [raw-elements, TileRawElementValue, StatedRawElement]
      - [integer-extremes, TileIntegerMinMaxValue, StatedIntegerExtreme]
      - [bitwise-carriers, TileCarrierBinaryValue, StatedCarrier]
      - [rank-of-an-element, TileFloatingOrderKey, StatedOrderKey]
      - [infinities, TileFloatingUnaryInfinityEncoding, StatedInfinity]
      - [operations-on-one-word, TileUnaryValue, StatedOnWord]
      - [bytes-of-a-size-code, TileSizeCodeBytes, StatedSize]
      - [capacity-limit, TileCapacityLimitBytes, StatedCapacityLimit]
      - [elements-of-a-capacity, TileLogicalElementCapacity, StatedElementCount]
      - [packed-elements-of-a-capacity, PackedTileLogicalCapacity, StatedElementCount]
      - [rows-of-a-capacity, DerivedTileRows, StatedRows]
      - [shapes-of-a-capacity, TileDescriptorShapeLegal, StatedShapeFits]
      - [local-bytes-in-use, TileCapacityInUse, StatedLocalBytes]
      - [other-local-bytes-in-use, TileCapacityInUseExcept, StatedOtherLocalBytes]
      - [shared-bytes-in-use, SharedTileCapacityInUse, StatedSharedBytes]
      - [index-of-a-place, TileLinearIndex, StatedIndex]
      - [packed-index-of-a-place, TilePackedLinearIndex, StatedPackedIndex]
      - [stored-index-of-a-place, TileStorageIndex, StatedStoredIndex]
      - [index-of-a-predicate-bit, TilePredicateLogicalIndex, StatedPredicateIndex]
      - [writing-a-predicate-bit, WriteTilePredicateBit, StatedPredicateWrite]
      - [writing-an-element, WriteTileElement, StatedElementWrite]
      - [checking-encodings, TileSourceEncodingsValid, HoldsEncodings]
      - [checking-divisors, TilePayloadNonzero, HoldsNoZero]
      - [checking-a-line-of-divisors, TileBroadcastPayloadNonzero, LineHoldsNoZero]
      - [quarter-of-an-element, SharedTileElementRegion, StatedQuarter]
      - [reading-a-shared-word, ReadSharedTileWord, StatedSharedWord]
      - [extent-in-cells, TileCubeAlignedExtent, StatedExtent]
      - [stored-rows, TileCubeStorageRows, StatedStoredRows]
      - [stored-columns, TileCubeStorageColumns, StatedStoredColumns]
      - [cells-along-k, TileCubeKRepeat, StatedKRepeat]
      - [cells-along-n, TileCubeNRepeat, StatedNRepeat]
      - [cells-of-a-tile, TileCubeCellCount, StatedCells]
      - [elements-of-a-cube-tile, TileCubeStorageElements, StatedCubeElements]
      - [bytes-of-a-cube-tile, TileCubeRequiredBytes, StatedCubeBytes]
      - [legal-cube-descriptors, TileCubeDescriptorLegal, StatedCubeDescriptor]
      - [signed-wide-products, MultiplyWideSigned, StatedWideProduct]
      - [float-results, NormalizeScalarFPResult, StatedFloatResult]
      - [setting-the-target, SetCommitTarget, StatedTarget]
      - [setting-the-target-once, SetCompressedCommitTarget, StatedFirstTarget]

  - properties:
      - id: $id-are-checked
        says: $function fails unless $domain.
        call: $function
        from: any
        ensures: old($domain)

      - id: $id-suffice
        says: $function does not fail if $domain.
        safe: $function
        from: any
        requires: $domain
    each:
      - [id, function, domain]
      - [divisors, DivideWordUnsigned, "!IsZero(divisor)"]
      - [register-addresses, SystemRegisterFileIndexOf, UInt(address) < 65536]
      - [compared-types, TileCompareElement, IsArithmetic(data_type)]
      - [divided-elements, TileIntegerDivRemValue, "op IN {TileBinary_DIV, TileBinary_REM} &&
          IsScalarInteger(data_type) && IsDivisor(data_type, right)"]
      - [fused-elements, TileFixedFusedMultiplyAddValue,
         "IsArithmetic(data_type) && IsEncoding(data_type, left OR right OR addend)"]
      - [exact-operands, TileFixedUnaryValue,
         "IsExact(operation) && UnaryTakes(operation, data_type) && IsEncoding(data_type, value)"]
      - [special-operands, TileSFUUnarySpecialValue,
         "!IsExact(operation) && IsFloat(data_type) && IsEncoding(data_type, value)"]
      - [new-tiles, ConfigureTileForMask, "HasRoom(index, capacity_bytes, allocation_mask) &&
          TileDescriptorShapeLegal(capacity_bytes, columns, valid_rows, valid_columns, data_type) &&
          Max(1, valid_rows) <= rows && rows <= DerivedTileRows(capacity_bytes, columns, data_type)"]
      - [new-predicates, ConfigurePredicateTileForMask, "HasRoom(index, capacity_bytes, allocation_mask) &&
          valid_rows <= rows && valid_columns <= columns &&
          (rows * columns) IN {1..Min(8 * capacity_bytes, PTO_MODEL_TILE_ELEMENTS)}"]
