"""The contracts that are known to fail, in C. Each runs after the trace and sets `broken`.

They can use the tables `census`, `twin` and `before` (the census before the last call), and the
property's names `family` and `other`.
"""

_ANY_ROW = """
int broken = 0;
const pn_tt_descriptor_census_row *row;
for (uint32_t i = 0; pn_tt_descriptor_census_row_at(&census, i, &row); i++)
    broken |= {};
"""

CHECKS = {
    "shape-guard-suffices": """
uint64_t ops;
double seconds, fixed, per_tile;
uint32_t shapes = 0;
pn_tt_descriptor_census_family_totals(&census, family, &ops, &seconds, &shapes);
int broken = shapes >= 2
    && pn_tt_descriptor_census_fit(&census, family, &fixed, &per_tile, NULL) != 0;
""",
    "zero-threshold-suffices": """
/* The header does not expose the determinant. `volatile` keeps each product from being fused. */
double total = 0, sx = 0, sxx = 0, seconds;
const pn_tt_descriptor_census_row *row;
for (uint32_t i = 0; pn_tt_descriptor_census_row_at(&census, i, &row); i++) {
    if (family && strncmp(row->family, family, PN_TT_DESCRIPTOR_CENSUS_NAME_BYTES - 1) != 0)
        continue;
    volatile double p = (double)row->ops * row->tile_count, px = p * row->tile_count;
    total += (double)row->ops;
    sx += p;
    sxx += px;
}
volatile double left = total * sxx, right = sx * sx;
uint64_t ops;
uint32_t shapes = 0;
pn_tt_descriptor_census_family_totals(&census, family, &ops, &seconds, &shapes);
int broken = shapes == 1 && !(left - right <= 0);
""",
    "stored-time-is-finite": _ANY_ROW.format("!isfinite(row->seconds)"),
    "accepted-fit-is-finite": """
double fixed, per_tile;
int broken = pn_tt_descriptor_census_fit(&census, family, &fixed, &per_tile, NULL) == 0
    && !(isfinite(fixed) && isfinite(per_tile));
""",
    "rearms-cover-recoveries": _ANY_ROW.format("row->rearms < row->recovered_ops"),
    "families-stay-apart": """
uint64_t ops_before = 0, ops = 0;
double seconds;
uint32_t shapes;
pn_tt_descriptor_census_family_totals(&before, other, &ops_before, &seconds, &shapes);
pn_tt_descriptor_census_family_totals(&census, other, &ops, &seconds, &shapes);
int broken = ops != ops_before;
""",
    "recovery-never-moves-the-fit": """
double with[2] = {0, 0}, without[2] = {0, 0};
int status = pn_tt_descriptor_census_fit(&census, family, &with[0], &with[1], NULL);
int twin_status = pn_tt_descriptor_census_fit(&twin, family, &without[0], &without[1], NULL);
int broken = status != twin_status || (status == 0 && memcmp(with, without, sizeof with) != 0);
""",
}
