/* An implementation of the census header, for linking counterexamples against in tests. */

#include <math.h>
#include <string.h>

#include "pn_tt_descriptor_census.h"

typedef pn_tt_descriptor_census table;
typedef pn_tt_descriptor_census_row entry;

enum { KEPT = PN_TT_DESCRIPTOR_CENSUS_NAME_BYTES - 1 };

static bool named(const char *held, const char *name) {
    return strncmp(held, name ? name : "", KEPT) == 0;
}

static bool selected(const entry *e, const char *family) {
    return !family || named(e->family, family);
}

static entry *admit(table *t, const char *family, const char *function, uint32_t width, double s) {
    if (width == 0 || !isfinite(s) || s < 0) {
        t->refused++;
        return NULL;
    }
    entry *e = t->rows;
    for (; e < t->rows + t->row_count; e++)
        if (named(e->family, family) && named(e->function, function) && e->tile_count == width)
            return e;
    if (t->row_count == PN_TT_DESCRIPTOR_CENSUS_ROWS) {
        t->dropped++;
        t->dropped_seconds += s;
        return NULL;
    }
    t->row_count++;
    memset(e, 0, sizeof *e);
    strncat(e->family, family ? family : "", KEPT);
    strncat(e->function, function ? function : "", KEPT);
    e->tile_count = width;
    return e;
}

static uint32_t count_shapes(const table *t, const char *family) {
    uint32_t seen[PN_TT_DESCRIPTOR_CENSUS_ROWS], n = 0;
    for (const entry *e = t->rows; e < t->rows + t->row_count; e++) {
        if (!selected(e, family) || !e->ops) continue;
        uint32_t k = 0;
        while (k < n && seen[k] != e->tile_count) k++;
        if (k == n) seen[n++] = e->tile_count;
    }
    return n;
}

int pn_tt_descriptor_census_record(table *t, const char *family, const char *function,
                                   uint32_t width, double s) {
    entry *e = t ? admit(t, family, function, width, s) : NULL;
    if (!e) return -1;
    e->ops++;
    e->seconds += s;
    return 0;
}

int pn_tt_descriptor_census_record_recovered(table *t, const char *family, const char *function,
                                             uint32_t width, double s, uint64_t rearms) {
    if (t && !rearms) t->refused++;
    entry *e = t && rearms ? admit(t, family, function, width, s) : NULL;
    if (!e) return -1;
    e->recovered_ops++;
    e->recovered_seconds += s;
    e->rearms += rearms;
    return 0;
}

bool pn_tt_descriptor_census_row_at(const table *t, uint32_t index, const entry **row) {
    if (index >= t->row_count) return false;
    *row = &t->rows[index];
    return true;
}

int pn_tt_descriptor_census_family_totals(const table *t, const char *family, uint64_t *ops,
                                          double *s, uint32_t *shapes) {
    int status = -1;
    *ops = 0;
    *s = 0;
    for (const entry *e = t->rows; e < t->rows + t->row_count; e++) {
        if (!selected(e, family)) continue;
        status = 0;
        *ops += e->ops;
        *s += e->seconds;
    }
    *shapes = count_shapes(t, family);
    return status;
}

int pn_tt_descriptor_census_family_recovery(const table *t, const char *family, uint64_t *ops,
                                            double *s, uint64_t *rearms) {
    int status = -1;
    *ops = *rearms = 0;
    *s = 0;
    for (const entry *e = t->rows; e < t->rows + t->row_count; e++) {
        if (!selected(e, family)) continue;
        status = 0;
        *ops += e->recovered_ops;
        *s += e->recovered_seconds;
        *rearms += e->rearms;
    }
    return status;
}

int pn_tt_descriptor_census_fit(const table *t, const char *family, double *fixed,
                                double *per_tile, uint32_t *shapes) {
    uint32_t n = count_shapes(t, family);
    if (n < 2) return -1;
    double total = 0, sx = 0, sy = 0, sxx = 0, sxy = 0;
    for (const entry *e = t->rows; e < t->rows + t->row_count; e++) {
        if (!selected(e, family) || !e->ops) continue;
        double w = (double)e->ops, x = e->tile_count, y = e->seconds / w, p = w * x;
        total += w;
        sx += p;
        sy += w * y;
        sxx += p * x;
        sxy += p * y;
    }
    double det = total * sxx - sx * sx;
    if (!isfinite(det) || det <= 1e-12 * total * sxx) return -1;
    *per_tile = (total * sxy - sx * sy) / det;
    *fixed = (sxx * sy - sx * sxy) / det;
    if (shapes) *shapes = n;
    return 0;
}
