/* PDF, with a page a frame, and SVG. */
#include "render/draw/painter.h"
#include "render/outputs/output.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#define POINTS_PER_PIXEL 0.75 /* as in CSS */

/* In the unit of the options' size, whose width is kept exactly. */
static double page_scale(const FrameSource *frames)
{
    return frames->context->options->size.width / frames->size.width;
}

static double page_height(const FrameSource *frames)
{
    double asked = frames->context->options->size.height;
    return asked ? asked : frames->size.height * page_scale(frames);
}

static gboolean paint_pages(FrameSource *frames, cairo_surface_t *surface, double scale,
                            const Draft *draft, GError **error)
{
    cairo_t *cr = cairo_create(surface);
    cairo_scale(cr, scale, scale);
    for (unsigned i = 0; i < frames->n_frames && cairo_status(cr) == CAIRO_STATUS_SUCCESS; i++) {
        paint_scene(cr, frame_source_scene(frames, i));
        cairo_show_page(cr);
    }
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status == CAIRO_STATUS_WRITE_ERROR)
        return draft_fail(draft, error);
    return status == CAIRO_STATUS_SUCCESS ||
           fail(error, "%s: cairo cannot draw it: %s; try another --font, or a smaller --size",
                draft->path, cairo_status_to_string(status));
}

static cairo_status_t to_file(void *file, const unsigned char *bytes, unsigned size)
{
    return fwrite(bytes, 1, size, file) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

static gboolean write_pdf(FrameSource *frames, Target *target, GError **error)
{
    const Draft *draft = TARGET_DRAFT(target);
    FILE *file = fopen(draft->temporary, "wbe");
    if (!file)
        return draft_fail(draft, error);
    double unit = frames->context->theme->per_point ? 1 : POINTS_PER_PIXEL;
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        to_file, file, frames->context->options->size.width * unit, page_height(frames) * unit);
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_5); /* what pdfTeX takes */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR,
                                   "tilereel " TILEREEL_VERSION);
    /* cairo would put in today's date, and a second run would give other bytes. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "1970-01-01T00:00:00Z");
    gboolean painted = paint_pages(frames, surface, page_scale(frames) * unit, draft, error);
    gboolean whole = !ferror(file);
    whole &= fclose(file) == 0;
    return painted && (whole || draft_fail(draft, error));
}

static cairo_status_t to_string(void *string, const unsigned char *bytes, unsigned size)
{
    g_string_append_len(string, (const char *)bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

static gboolean write_svg(FrameSource *frames, Target *target, GError **error)
{
    g_autoptr(GString) svg = g_string_new(NULL);
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(
        to_string, svg, frames->context->options->size.width, page_height(frames));
    cairo_svg_surface_set_document_unit(
        surface, frames->context->theme->per_point ? CAIRO_SVG_UNIT_PT : CAIRO_SVG_UNIT_PX);
    if (!paint_pages(frames, surface, page_scale(frames), TARGET_DRAFT(target), error))
        return FALSE;
    /* cairo draws text as outlines, which look the same anywhere but which no search or screen
     * reader can read. */
    g_autofree char *description = picture_describe(frames->picture, TRUE);
    g_autofree char *labels = g_markup_printf_escaped("\n<title>%s</title>\n<desc>%s</desc>",
                                                      picture_title(frames->picture), description);
    g_string_insert(svg, strchr(strstr(svg->str, "<svg"), '>') + 1 - svg->str, labels);
    return draft_write(TARGET_DRAFT(target), svg->str, svg->len, error);
}

const Output pdf_output = {"pdf", MOTION_ON_REQUEST, INCLUDE_GRAPHIC, .is_vector = TRUE,
                           .write = write_pdf};
const Output svg_output = {"svg", MOTION_NEVER, INCLUDE_POSTER, .is_vector = TRUE,
                           .write = write_svg};
