// Uses once each thing that the sorting kernels rely on. src/lib/device/opencl/check.c has the
// answers. No race: a work-item writes only its own words and the atomic, and a barrier precedes
// each read of another's local word.

typedef struct __attribute__((packed)) {
    uint8 lanes;
} Unaligned;

static inline uint fold_vector(uint8 words, uint shift) {
    int8 steps = as_int8(words) >> (int)(shift + 16);
    uint8 chosen = steps > 0 ? as_uint8(steps * steps) : words.s76543210;
    uint4 folded = min(chosen.lo, chosen.hi) ^ chosen.hi >> 1;
    return folded.x + 3 * folded.y + 5 * folded.z + 7 * folded.w;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
check(const global uint *words, CheckPlan plan, global uint *answers) {
    local uint shared[GROUP];
    uint item = get_global_id(0), lane = get_local_id(0), word = words[item];
    global uint *own = answers + item * CHECK_ANSWERS;

    uint state = word;
    for (uint turn = 0; turn < plan.turns; turn++) state = (state ^ state >> 15) + turn;
    own[CHECK_LOOP] = state;

    long product = (int)word * plan.factor;
    own[CHECK_WIDE] = (uint)(product >> plan.shift) + (uint)(product / (long)(item + 3)) +
                      mul_hi(word, state) + word % (item + 3);

    own[CHECK_VECTOR] = fold_vector(((const global Unaligned *)(words + item))->lanes, plan.shift);

    shared[lane] = word;
    barrier(CLK_LOCAL_MEM_FENCE);
    own[CHECK_NEIGHBOUR] = shared[GROUP - 1 - lane];

    atomic_add(answers + CHECK_ITEMS * CHECK_ANSWERS, word);
}
