/* Whole units of the canvas: pixels, or dots of a figure with a physical size. */
#pragma once

#include <glib.h>

typedef struct {
    int width, height;
} Size;

typedef struct {
    int x, y, width, height;
} Rect;

/* The least that holds either. */
static inline Size size_union(Size a, Size b)
{
    return (Size){MAX(a.width, b.width), MAX(a.height, b.height)};
}

static inline int rect_right(Rect rect)
{
    return rect.x + rect.width;
}

static inline int rect_bottom(Rect rect)
{
    return rect.y + rect.height;
}

static inline gboolean rect_is_empty(Rect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

static inline Rect rect_intersect(Rect a, Rect b)
{
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    return (Rect){x, y, MIN(rect_right(a), rect_right(b)) - x,
                  MIN(rect_bottom(a), rect_bottom(b)) - y};
}

static inline Rect rect_union(Rect a, Rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (Rect){x, y, MAX(rect_right(a), rect_right(b)) - x,
                  MAX(rect_bottom(a), rect_bottom(b)) - y};
}

static inline Rect rect_grow(Rect rect, int by)
{
    return (Rect){rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

/* Where `part` lies, if it is measured from the corner of `frame`. */
static inline Rect rect_within(Rect frame, Rect part)
{
    return (Rect){frame.x + part.x, frame.y + part.y, part.width, part.height};
}

/* Each cuts a band off one side of `rect`, and returns the band. */
static inline Rect rect_take_top(Rect *rect, int height)
{
    rect->y += height;
    rect->height -= height;
    return (Rect){rect->x, rect->y - height, rect->width, height};
}

static inline Rect rect_take_bottom(Rect *rect, int height)
{
    rect->height -= height;
    return (Rect){rect->x, rect_bottom(*rect), rect->width, height};
}

static inline Rect rect_take_left(Rect *rect, int width)
{
    rect->x += width;
    rect->width -= width;
    return (Rect){rect->x - width, rect->y, width, rect->height};
}

static inline Rect rect_take_right(Rect *rect, int width)
{
    rect->width -= width;
    return (Rect){rect_right(*rect), rect->y, width, rect->height};
}

static inline int divide_up(int amount, int by)
{
    return (amount + by - 1) / by;
}

/* Video halves the resolution of colour, so tile edges belong on even pixels. */
static inline int even_up(int amount)
{
    return (amount + 1) & ~1;
}
