// Draws each goal `pull` / PULL_ONE of the way toward the guide's colour at its place. Each goal
// has one writer, so there is no race.
#if BOXES

KERNEL_OF(GROUP)
void pull_goals(Grid given, global uint *restrict goals, const global uint *restrict guide,
                uint pull) {
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    Share share = share_of(grid.height * grid.stride / SPAN);
    FOR_SHARE(task, share) {
        int cell = cell_at(grid, 0, 0) + task * SPAN;
        Word goal = LOAD_WORD(goals + cell), guided = LOAD_WORD(guide + cell), mixed[3];
        UNROLL for (int c = 0; c < 3; c++) {
            mixed[c] = (channel_of(goal, c) * (PULL_ONE - pull) + channel_of(guided, c) * pull +
                        PULL_ONE / 2) /
                       PULL_ONE;
        }
        STORE_WORD(key_of_channels(mixed[0], mixed[1], mixed[2]), goals + cell);
    }
}

#endif
