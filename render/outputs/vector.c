/* PDF, with a page a frame, and SVG. */
#include "render/draw/painter.h"
#include "render/outputs/output.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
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
    return status == CAIRO_STATUS_SUCCESS ||
           fail(error, "%s: cairo cannot draw it: %s; try another --font, or a smaller --size",
                draft->path, cairo_status_to_string(status));
}

static cairo_status_t to_string(void *string, const unsigned char *bytes, unsigned size)
{
    g_string_append_len(string, (const char *)bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

/* cairo gives each page a transparency group. Nothing here is transparent, and pdfTeX warns when
 * two figures on a page have one. Spaces take their place, so that the file's offsets hold. */
static void blank_page_groups(GString *pdf)
{
    static const char start[] = "\n   /Group <<\n";
    char *at = pdf->str, *end = pdf->str + pdf->len;
    while ((at = memmem(at, end - at, start, strlen(start)))) {
        const char *close = memmem(at, end - at, ">>", 2);
        if (!close)
            return;
        memset(at, ' ', close + 2 - at);
    }
}

static gboolean write_pdf(FrameSource *frames, Target *target, GError **error)
{
    Draft *draft = TARGET_DRAFT(target);
    g_autoptr(GString) pdf = g_string_new(NULL);
    double unit = frames->context->theme->per_point ? 1 : POINTS_PER_PIXEL;
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        to_string, pdf, frames->context->options->size.width * unit, page_height(frames) * unit);
    /* pdfTeX takes this version, and its pages are not hidden in compressed streams. */
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_4);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR,
                                   PDF_CREATOR TILEREEL_VERSION);
    if (target->is_poster)
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_SUBJECT, PDF_POSTER_SUBJECT);
    /* cairo would put in today's date, and a second run would give other bytes. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "1970-01-01T00:00:00Z");
    if (!paint_pages(frames, surface, page_scale(frames) * unit, draft, error))
        return FALSE;
    blank_page_groups(pdf);
    return draft_write(draft, pdf->str, pdf->len, error);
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
    const Picture *picture = movie_picture(frames->movie, 0);
    g_autofree char *description = picture_describe(picture, TRUE);
    g_autofree char *labels = g_markup_printf_escaped("\n<title>%s</title>\n<desc>%s</desc>",
                                                      picture_title(picture), description);
    g_string_insert(svg, strchr(strstr(svg->str, "<svg"), '>') + 1 - svg->str, labels);
    return draft_write(TARGET_DRAFT(target), svg->str, svg->len, error);
}

const Output pdf_output = {"pdf", MOTION_ON_REQUEST, INCLUDE_GRAPHIC, .is_vector = TRUE,
                           .write = write_pdf};
const Output svg_output = {"svg", MOTION_NEVER, INCLUDE_POSTER, .is_vector = TRUE,
                           .write = write_svg};
