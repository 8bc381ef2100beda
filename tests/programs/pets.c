/* A right cat-and-mouse program. Each room holds the label of its region, as a student might write it. */
#include <stdio.h>

enum { MOST_ROOMS = 100 * 100 };
static int region[MOST_ROOMS], has_loop[MOST_ROOMS];

static int region_of(int room) {
    while (region[room] != room) room = region[room] = region[region[room]];
    return room;
}

int main(void) {
    int side, proposals, row, column;
    char wall;
    if (scanf("%d %d", &side, &proposals) != 2) return 1;
    for (int room = 0; room < side * side; room++) region[room] = room;
    while (proposals-- > 0 && scanf("%d %d %c", &row, &column, &wall) == 3) {
        int room = row * side + column;
        int step = wall == 'N' ? -side : wall == 'S' ? side : wall == 'W' ? -1 : 1;
        int here = region_of(room), there = region_of(room + step), mouse = region_of(0), cat = region_of(side - 1);
        int meets_mouse = here == mouse || there == mouse;
        int makes_loop = here == there || has_loop[here] || has_loop[there];
        if (meets_mouse && (here == cat || there == cat)) {
            puts("C");
        } else if (meets_mouse && makes_loop) {
            puts("X");
        } else {
            region[here] = there;
            has_loop[there] = makes_loop;
            puts(region_of(0) == region_of(side * side - 1) ? "D" : "K");
        }
    }
    return 0;
}
