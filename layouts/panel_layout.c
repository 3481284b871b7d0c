#include "layouts/panel_layout.h"

#include <math.h>

#define LARGEST_ODD_PITCH 5
#define SMALLEST_SHRUNK_PITCH 3

/* Sizes stop here, so that sums of a few of them still fit in an int. */
#define FAR (G_MAXINT / 8)

Scale scale_at(int step)
{
    if (step < 1)
        return (Scale){2, 0, 3 - step};
    int pitch = step > LARGEST_ODD_PITCH ? step & ~1 : step;
    return (Scale){pitch, pitch < 5 ? 0 : pitch < 20 ? 1 : 2 * MAX(1, pitch / 40), 1};
}

Scale slot_scale(const Slot *slot, Scale scale)
{
    if (slot->shrink == 0 || scale.pitch <= SMALLEST_SHRUNK_PITCH)
        return scale;
    return scale_at(MAX((int)lround(scale.pitch * (1 - slot->shrink)), SMALLEST_SHRUNK_PITCH));
}

Size scale_cells(Scale scale, Size tiles)
{
    return (Size){divide_up(tiles.width, scale.merge), divide_up(tiles.height, scale.merge)};
}

int panel_layout_overhang(const Slot *slots, int n_slots)
{
    int widest = 0;
    for (int i = 0; i < n_slots; i++)
        widest = MAX(widest, slots[i].numbers.width);
    return even_up(widest);
}

static Size numbers_of(const PanelLayout *panel, const Slot *slot)
{
    return panel->numbered ? slot->numbers : (Size){0, 0};
}

static int length_of(int cells, Scale scale)
{
    return (int)MIN((gint64)cells * scale.pitch - scale.gap, FAR);
}

static Size grid_size(const PanelLayout *panel, const Slot *slot)
{
    Scale scale = slot_scale(slot, panel->scale);
    Size cells = scale_cells(scale, slot->tiles);
    return (Size){MAX(length_of(cells.width, scale), 0), MAX(length_of(cells.height, scale), 0)};
}

/* A table, or a slot by itself, which is taken for a table of one row and column. */
typedef struct {
    int n_rows, heights[MOST_TABLE_ROWS];
    int side;  /* the room for the names of its rows */
    int gap;   /* between its rows and columns */
    int width; /* on one line, without `side` */
} TableSize;

/* `room` is the most that a name above it may take. */
static int column_width(const PanelLayout *panel, const Slot *top, int n_rows, int room)
{
    int width = panel->label ? MAX(MIN(top->name_width, room), panel->label) : 1;
    for (int row = 0; row < n_rows; row++)
        width = MAX(width, grid_size(panel, top + row).width);
    return width;
}

/* Of the table that starts at `first`. */
static void measure_table(TableSize *table, const PanelLayout *panel, const Slot *first,
                          const Slot *end, int spacing)
{
    table->n_rows = 0;
    table->side = panel->label ? even_up(first->side_width) : 0;
    table->gap = even_up(MAX(spacing / 2, panel->scale.pitch / 3));
    const Slot *slot = first;
    for (; slot < end && (slot == first || slot->table_row || slot->table_column); slot++) {
        if (slot->table_column == 0)
            table->heights[table->n_rows++] = table->side ? panel->label : 0;
        table->heights[slot->table_row] =
            MAX(table->heights[slot->table_row], grid_size(panel, slot).height);
    }
    table->width = -table->gap;
    for (const Slot *top = first; top < slot; top += table->n_rows)
        table->width = MIN(
            table->width + table->gap + even_up(column_width(panel, top, table->n_rows, FAR)), FAR);
}

/* Sets the slots in lines no wider than `width`, and returns the size of them all. A table that is
 * too wide is broken between its columns, and has the names of its rows again on each line. */
static Size flow_slots(PanelLayout *panel, const Slot *slots, int n_slots, const PanelStyle *style,
                       int width)
{
    int spacing = even_up(MAX(2, style->spacing / 2)), label = panel->label;
    int x = 0, y = 0, right = 0, bottom = 0;
    TableSize table = {0};
    for (int i = 0; i < n_slots; i += table.n_rows) {
        const Slot *top = &slots[i];
        if (top->table_column == 0)
            measure_table(&table, panel, top, slots + n_slots, spacing);
        Size numbers = numbers_of(panel, top);
        int across = column_width(panel, top, table.n_rows, width - table.side);
        x += top->table_column ? table.gap
                               : table.side + (i > 0 ? spacing + even_up(numbers.width) : 0);
        if (i > 0 && x + (top->side_width && !top->table_column ? table.width : across) > width) {
            x = table.side;
            y = MIN(even_up(bottom) + (label && !table.side ? spacing / 4 * 2 : spacing), FAR);
        }
        for (int row = 0, at = y + label; row < table.n_rows; row++) {
            int height = table.heights[row];
            panel->slots[i + row] = (Rect){x, at, grid_size(panel, top + row).width, height};
            bottom = MAX(bottom, at + height + numbers.height);
            at = MIN(at + even_up(height) + table.gap, FAR);
        }
        right = MAX(right, x + across);
        x = MIN(x + even_up(across), FAR);
    }
    return (Size){right, bottom};
}

static void widen(ColumnSpan *span, int first, int end)
{
    *span = span->end > 0 ? (ColumnSpan){MIN(span->first, first), MAX(span->end, end)}
                          : (ColumnSpan){first, end};
}

/* From where to where the slots, with their labels and numbers, take up the band of the panel that
 * lies between those two heights. */
static ColumnSpan taken_between(const PanelLayout *panel, const Slot *slots, int n_slots, int top,
                                int bottom)
{
    ColumnSpan taken = {0, 0};
    for (int i = 0; i < n_slots; i++) {
        Scale scale = slot_scale(&slots[i], panel->scale);
        Rect box = panel->slots[i];
        int under = numbers_of(panel, &slots[i]).height;
        if (bottom <= box.y - panel->label || top >= rect_bottom(box) + under)
            continue;
        if (panel->label && top < box.y)
            widen(&taken, box.x,
                  box.x + MAX(slots[i].name_width, MIN(box.width, 4 * panel->label)));
        if (!slots[i].rows || slots[i].side_width || (under && bottom > rect_bottom(box))) {
            widen(&taken, box.x - slots[i].side_width, rect_right(box));
            continue;
        }
        gint64 end = MIN((gint64)divide_up(bottom - box.y, scale.pitch) * scale.merge,
                         slots[i].tiles.height);
        for (gint64 row = (gint64)MAX(top - box.y, 0) / scale.pitch * scale.merge; row < end;
             row++) {
            ColumnSpan span = slots[i].rows[row];
            if (span.end > 0)
                widen(&taken, box.x + length_of(span.first / scale.merge, scale),
                      box.x + length_of(divide_up(span.end, scale.merge), scale));
        }
    }
    return taken;
}

/* Of three places, takes the one that sticks out least: the top right, the end of the last row of
 * slots, and the bottom left. */
static void place_inset(PanelLayout *panel, const Slot *slots, int n_slots, const PanelStyle *style,
                        Size grids)
{
    Size size = style->inset;
    int clear = style->spacing / 2, last_row = panel->slots[n_slots - 1].y;
    int x = taken_between(panel, slots, n_slots, 0, size.height + clear / 2).end + clear;
    panel->inset_in_corner = x + size.width <= grids.width;
    panel->inset = (Rect){panel->inset_in_corner ? grids.width - size.width : x + clear, 0,
                          size.width, size.height};
    if (panel->inset_in_corner)
        return;

    x = taken_between(panel, slots, n_slots, last_row, last_row + size.height + clear).end +
        2 * clear;
    if (last_row > panel->label && last_row + size.height <= grids.height && x < panel->inset.x)
        panel->inset = (Rect){x, last_row, size.width, size.height};

    int y = rect_bottom(panel->slots[n_slots - 1]) - size.height;
    if (rect_right(panel->inset) > grids.width && y > 0 &&
        taken_between(panel, slots, n_slots, y - clear, y + size.height).first >=
            size.width + 2 * clear)
        panel->inset = (Rect){clear, y, size.width, size.height};
}

/* Returns the size of the slots and the inset together. */
static Size arrange_inside(PanelLayout *panel, const Slot *slots, int n_slots,
                           const PanelStyle *style, int width)
{
    Size grids = flow_slots(panel, slots, n_slots, style, width);
    panel->inset = (Rect){0};
    if (style->inset.width > 0)
        place_inset(panel, slots, n_slots, style, grids);
    return (Size){MAX(grids.width, rect_right(panel->inset)),
                  MAX(grids.height, rect_bottom(panel->inset))};
}

void panel_layout_arrange(PanelLayout *panel, const Slot *slots, int n_slots,
                          const PanelStyle *style, int width)
{
    int left = even_up(style->left), top = even_up(style->top);
    panel->label = even_up(style->label);
    Size inside = arrange_inside(panel, slots, n_slots, style, width - left);
    if (inside.width > width - left && style->inset.width > 0 && n_slots > 1)
        inside = arrange_inside(panel, slots, n_slots, style,
                                width - left - style->inset.width - style->spacing);

    for (int i = 0; i < n_slots; i++) {
        panel->slots[i].x += left;
        panel->slots[i].y += top;
    }
    panel->inset.x += left;
    panel->inset.y += top;
    panel->size = (Size){MAX(left + inside.width, style->least.width),
                         MAX(top + inside.height + style->bottom, style->least.height)};
}
