// Kernels that only report what the helpers in kernels/ return. Each work-item writes its own
// entries, so there is no race.

KERNEL_OF(GROUP) void probe_subgroup(const global Question *questions, global ulong *answers) {
    DECLARE_SUBGROUP(group, GROUP);
    uint item = get_group_id(0) * GROUP + group.item;
    Question asked = questions[item];
    global ulong *to = answers + item * ANSWERS;
    Ballot votes = subgroup_ballot(group, asked.vote);
    Ballot untidy = votes | ~ALL_LANES; // bits past the subgroup must not count
    to[ANSWER_LANE] = group.lane;
    to[ANSWER_SHUFFLE] = subgroup_shuffle(group, asked.value, asked.from);
    to[ANSWER_FILL_DOWN] =
        subgroup_shuffle_and_fill_down(group, asked.value, asked.fill, asked.delta);
    to[ANSWER_BALLOT] = votes;
    to[ANSWER_BIT] = ballot_bit(untidy, asked.from % 64);
    to[ANSWER_LSB] = (long)ballot_lsb(untidy);
    to[ANSWER_MSB] = (long)ballot_msb(untidy);
    to[ANSWER_COUNT] = ballot_count(untidy);
    to[ANSWER_INCLUSIVE_COUNT] = ballot_inclusive_count(group, untidy);
    to[ANSWER_EXCLUSIVE_COUNT] = ballot_exclusive_count(group, untidy);
    to[ANSWER_ALL_EQUAL] = subgroup_all_equal(group, asked.value);
    to[ANSWER_EQ] = lanes_eq(group);
    to[ANSWER_GE] = lanes_ge(group);
    to[ANSWER_GT] = lanes_gt(group);
    to[ANSWER_LE] = lanes_le(group);
    to[ANSWER_LT] = lanes_lt(group);
    to[ANSWER_SUM] = subgroup_sum(group, asked.value);
    to[ANSWER_INCLUSIVE_SUM] = subgroup_inclusive_sum(group, asked.value);
    to[ANSWER_EXCLUSIVE_SUM] = subgroup_exclusive_sum(group, asked.value);
    to[ANSWER_PRODUCT] = subgroup_product(group, asked.value);
    to[ANSWER_INCLUSIVE_PRODUCT] = subgroup_inclusive_product(group, asked.value);
    to[ANSWER_EXCLUSIVE_PRODUCT] = subgroup_exclusive_product(group, asked.value);
}

KERNEL_OF(GROUP) void probe_shuffle(Shuffle shuffle, global uint *to) {
    uint index = get_global_id(0);
    if (index < shuffle.count) to[index] = shuffled(shuffle, index);
}

KERNEL_OF(GROUP) void probe_swizzle(uint across, uint down, global uint2 *to) {
    uint index = get_global_id(0);
    if (index < across * down) to[index] = tiled_group(index, across, down);
}
