/*
 * Tile, detile, retile and fill.
 *
 * A work-item stores a few aligned 16-byte pieces of one destination row. Its group is about a tile
 * in shape, so that neighbouring items touch neighbouring bytes on both sides. A source that is
 * out of step is read as two aligned pieces and shifted. Pieces that cross the box's edge, and the
 * rows of W tiles, go a byte at a time: no byte outside the box is ever read or written.
 */

/* Spreads the low bits of value over the set bits of mask. */
static uint deposit(uint value, uint mask)
{
    uint bits = 0;
    for (; mask; mask &= mask - 1, value >>= 1)
        bits |= mask & -mask & -(value & 1);
    return bits;
}

/* One row of one side. A byte is at band_B + (column | inside), swizzled. */
struct row {
    ulong band_B;
    ulong x_B;         /* of the box's left edge */
    ulong column_mask; /* the bits of a column: x's in a tile, and all above the tile */
    uint x_mask, inside, swizzle;
    bool has_pieces; /* aligned ones, in memory as in x */
};

static struct row row_of(const struct side *side, global const uchar *memory, uint y, uint z)
{
    z += side->z;
    uint group = z >> side->group_log2;
    ulong row_y = side->y + y + group * side->group_rows;
    struct row row = {
        .band_B = side->offset_B + group * side->group_B +
                  (row_y >> popcount(side->y_mask)) * side->band_pitch_B,
        .x_B = side->x_B + (z - (group << side->group_log2)) * side->slice_step_B,
        .column_mask = side->x_mask | ~(ulong)(side->x_mask | side->y_mask | side->z_mask),
        .x_mask = side->x_mask,
        .inside = deposit((uint)row_y, side->y_mask) | deposit(z, side->z_mask),
        .swizzle = side->swizzle,
    };
    uint skew_B = (uint)((size_t)memory + row.band_B) % PIECE_B;
    if (!side->x_mask) { /* a linear row may as well start at the aligned address before it */
        row.band_B -= skew_B;
        row.x_B += skew_B;
        skew_B = 0;
    }
    row.has_pieces = !skew_B && row.column_mask % PIECE_B == PIECE_B - 1;
    return row;
}

static ulong column_of(const struct row *row, ulong x_B)
{
    uint tile_log2 = 64 - popcount(row->column_mask) + popcount(row->x_mask);
    return (x_B >> popcount(row->x_mask) << tile_log2) | deposit((uint)x_B, row->x_mask);
}

/* The carry runs through the bits that are not the column's. */
static ulong column_sum(const struct row *row, ulong column, ulong step)
{
    return ((column | ~row->column_mask) + step) & row->column_mask;
}

static ulong offset_of(const struct row *row, ulong column)
{
    column |= row->inside;
    return row->band_B + (column ^ (popcount((uint)column & row->swizzle) & 1) << 6);
}

static uint4 load_piece(global const uchar *memory, const struct row *row, ulong column)
{
    return *(global const uint4 *)(memory + offset_of(row, column));
}

static void store_piece(global uchar *memory, const struct row *row, ulong column, uint4 piece)
{
    *(global uint4 *)(memory + offset_of(row, column)) = piece;
}

/* The 16 bytes that start by_B into low. */
static uint4 shifted(uint4 low, uint4 high, uint by_B)
{
    uint8 words = (uint8)(low, high);
    words = by_B & 8 ? words.s23456777 : words;
    words = by_B & 4 ? words.s12345677 : words;
    uint bits = by_B % 4 * 8;
    return words.s0123 >> bits | words.s1234 << 1 << (31 - bits);
}

/* Which bytes of a piece lie in the box, given where the piece starts from the box's edge. */
static uint bytes_inside(long at_B, ulong width_B)
{
    uint first = (uint)clamp(-at_B, 0L, (long)PIECE_B);
    uint end = (uint)clamp((long)width_B - at_B, 0L, (long)PIECE_B);
    return ((1U << end) - 1) & -(1U << first);
}

static uint4 load_bytes(global const uchar *memory, const struct row *row, ulong column, uint which)
{
    uint words[4] = { 0 };
#pragma unroll
    for (int i = 0; i < PIECE_B; i++, column = column_sum(row, column, 1))
        if (which >> i & 1)
            words[i / 4] |= (uint)memory[offset_of(row, column)] << i % 4 * 8;
    return (uint4)(words[0], words[1], words[2], words[3]);
}

static void store_some(global uchar *memory, const struct row *row, ulong column, uint4 piece,
                       uint which)
{
    if (which == 0xffff && row->has_pieces) {
        store_piece(memory, row, column, piece);
        return;
    }
    uint words[4] = { piece.x, piece.y, piece.z, piece.w };
#pragma unroll
    for (int i = 0; i < PIECE_B; i++, column = column_sum(row, column, 1))
        if (which >> i & 1)
            memory[offset_of(row, column)] = (uchar)(words[i / 4] >> i % 4 * 8);
}

/* A work-item's share of the destination. */
struct share {
    struct row row;
    uint y, z;
    long at_B; /* its first piece, from the box's edge: the first item's may start before it */
    ulong column, column_step;
    uint step_B;
};

/* False if the item has none. */
static bool find_share(struct share *share, global uchar *to, const struct arguments *job)
{
    uint item = get_local_id(0), across = item & ((1U << job->across_log2) - 1);
    ulong y = (ulong)get_group_id(1) * job->group_rows + (item >> job->across_log2);
    share->y = (uint)y;
    share->z = get_group_id(2);
    share->row = row_of(&job->to, to, share->y, share->z);
    share->step_B = PIECE_B << job->across_log2;
    share->at_B = (long)get_group_id(0) * PIECES_A_ITEM * share->step_B + across * PIECE_B -
                  (long)(share->row.x_B % PIECE_B);
    share->column = column_of(&share->row, share->row.x_B + share->at_B);
    share->column_step = column_of(&share->row, share->step_B);
    return y < job->rows && share->at_B < (long)job->width_B;
}

kernel void tg_copy(global uchar *to, struct arguments job, global const uchar *from)
{
    struct share share;
    if (!find_share(&share, to, &job))
        return;
    const struct row source = row_of(&job.from, from, share.y, share.z);
    const uint shift_B = (uint)(source.x_B + share.at_B) % PIECE_B;
    const ulong step = column_of(&source, share.step_B), one_piece = column_of(&source, PIECE_B);
    ulong column = column_of(&source, source.x_B + share.at_B - shift_B);

    /* All the loads go first, so that they are in flight together. */
    uint4 pieces[PIECES_A_ITEM];
    uint missing = 0;
#pragma unroll
    for (int i = 0; i < PIECES_A_ITEM; i++, column = column_sum(&source, column, step)) {
        long start_B = share.at_B + i * share.step_B - shift_B;
        long end_B = start_B + (shift_B ? 2 : 1) * PIECE_B;
        pieces[i] = 0;
        if (!source.has_pieces || start_B < 0 || end_B > (long)job.width_B) {
            missing |= 1U << i;
            continue;
        }
        pieces[i] = load_piece(from, &source, column);
        if (shift_B)
            pieces[i] =
                shifted(pieces[i],
                        load_piece(from, &source, column_sum(&source, column, one_piece)), shift_B);
    }
    if (!missing && share.row.has_pieces) {
#pragma unroll
        for (int i = 0; i < PIECES_A_ITEM; i++) {
            store_piece(to, &share.row, share.column, pieces[i]);
            share.column = column_sum(&share.row, share.column, share.column_step);
        }
        return;
    }
#pragma unroll 1
    for (int i = 0; i < PIECES_A_ITEM && share.at_B < (long)job.width_B; i++) {
        uint which = bytes_inside(share.at_B, job.width_B);
        uint4 piece = i == 0 ? pieces[0] : i == 1 ? pieces[1] : i == 2 ? pieces[2] : pieces[3];
        if (missing >> i & 1)
            piece = load_bytes(from, &source, column_of(&source, source.x_B + share.at_B), which);
        store_some(to, &share.row, share.column, piece, which);
        share.column = column_sum(&share.row, share.column, share.column_step);
        share.at_B += share.step_B;
    }
}

kernel void tg_fill(global uchar *to, struct arguments job)
{
    struct share share;
    if (!find_share(&share, to, &job))
        return;
    const uint4 a = (uint4)(job.fill[0], job.fill[1], job.fill[2], job.fill[3]);
    const uint4 b = (uint4)(job.fill[4], job.fill[5], job.fill[6], job.fill[7]);
    const uint4 c = (uint4)(job.fill[8], job.fill[9], job.fill[10], job.fill[11]);
    const uint period_B = sizeof job.fill;
    uint phase_B = (uint)((ulong)(share.at_B + period_B) % period_B);
#pragma unroll 1
    for (int i = 0; i < PIECES_A_ITEM && share.at_B < (long)job.width_B; i++) {
        uint third = phase_B / PIECE_B;
        uint4 piece = shifted(third == 0   ? a
                              : third == 1 ? b
                                           : c,
                              third == 0   ? b
                              : third == 1 ? c
                                           : a,
                              phase_B % PIECE_B);
        store_some(to, &share.row, share.column, piece, bytes_inside(share.at_B, job.width_B));
        share.column = column_sum(&share.row, share.column, share.column_step);
        share.at_B += share.step_B;
        phase_B = (phase_B + share.step_B) % period_B;
    }
}
