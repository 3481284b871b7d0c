#include "render/outputs/latex.h"

#include "base/checksum.h"

#include <string.h>

#define WIDEST_COLUMN 400 /* points: a wider figure spans both columns */
#define POINTS_PER_MM (72 / 25.4)
#define FIT_SLIDE "width=\\linewidth,height=0.9\\textheight,keepaspectratio"

gboolean latex_check_name(const char *path, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *clean = text_clean(name, -1);
    return (!strpbrk(name, "%#{}\\\"^~$&") && g_str_equal(name, clean)) ||
           misuse(error,
                  "%s: LaTeX cannot include a file with any of %% # { } \\ \" ^ ~ $ & in its "
                  "name; rename it, or for numbered frames give -o anim.pdf --frames N",
                  path);
}

static char *text_of(GBytes *content)
{
    return g_strndup(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
}

LatexKind latex_kind(GBytes *content)
{
    g_autofree char *text = text_of(content);
    return g_str_has_prefix(text, LATEX_TABLE_SIGNATURE) ? LATEX_TABLE
           : g_str_has_prefix(text, LATEX_SIGNATURE)     ? LATEX_SNIPPET
                                                         : LATEX_FOREIGN;
}

/* Releases 1.0 and 1.1 wrote no checksum. */
gboolean latex_snippet_is_unedited(GBytes *old, const char *fresh)
{
    g_autofree char *text = text_of(old);
    if (checksum_is_present(text, '%'))
        return checksum_holds(text, '%');
    g_autofree char *as_written_now = checksum_append(text, '%');
    return g_str_equal(as_written_now, fresh);
}

/* The letter in math mode, as schedulers' parameters are named; or NULL if it is not Greek. */
static const char *greek_letter(gunichar character)
{
    static const char *const small[] = {
        "\\alpha",  "\\beta", "\\gamma", "\\delta",    "\\varepsilon", "\\zeta", "\\eta",
        "\\theta",  "\\iota", "\\kappa", "\\lambda",   "\\mu",         "\\nu",   "\\xi",
        "o",        "\\pi",   "\\rho",   "\\varsigma", "\\sigma",      "\\tau",  "\\upsilon",
        "\\varphi", "\\chi",  "\\psi",   "\\omega"};
    static const char *const capital[G_N_ELEMENTS(small)] = {
        "A",       "B",        "\\Gamma",   "\\Delta", "E",    "Z",     "H",      "\\Theta", "I",
        "K",       "\\Lambda", "M",         "N",       "\\Xi", "O",     "\\Pi",   "P",       NULL,
        "\\Sigma", "T",        "\\Upsilon", "\\Phi",   "X",    "\\Psi", "\\Omega"};
    const gunichar small_alpha = 0x3b1, capital_alpha = 0x391;
    if (character - small_alpha < G_N_ELEMENTS(small))
        return small[character - small_alpha];
    return character - capital_alpha < G_N_ELEMENTS(capital) ? capital[character - capital_alpha]
                                                             : NULL;
}

void latex_append_text(GString *latex, const char *text)
{
    static const struct {
        gunichar character;
        const char *command;
    } commands[] = {{'\\', "\\textbackslash{}"},
                    {'<', "\\textless{}"},
                    {'>', "\\textgreater{}"},
                    {'|', "\\textbar{}"},
                    {'~', "\\textasciitilde{}"},
                    {'^', "\\textasciicircum{}"},
                    {'`', "\\textasciigrave{}"},
                    {'\'', "\\textquotesingle{}"},
                    {'"', "\\texttt{\\char34}"},
                    {0xd7, "$\\times$"},
                    {0xb5, "\\textmu{}"},
                    {0xb7, "\\textperiodcentered{}"},
                    {0x2020, "\\textdagger{}"},
                    {0x2021, "\\textdaggerdbl{}"},
                    {0xa7, "\\S{}"}};
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at), parts[2] = {0};
        size_t i = 0;
        while (i < G_N_ELEMENTS(commands) && commands[i].character != character)
            i++;
        /* pdfLaTeX stops at a character that its fonts lack; accented Latin letters are safe. */
        gboolean accented =
            character < 0x100 && g_unichar_decompose(character, &parts[0], &parts[1]);
        if (i < G_N_ELEMENTS(commands))
            g_string_append(latex, commands[i].command);
        else if (greek_letter(character))
            g_string_append_printf(latex, "\\ensuremath{%s}", greek_letter(character));
        else if (character >= 0x80 && !accented)
            g_string_append_printf(latex, "[U+%04X]", character);
        else if (strchr("#$%&_{}", *at))
            g_string_append_printf(latex, "\\%c", *at);
        else
            g_string_append(g_string_append_unichar(latex, character),
                            at[0] == '-' && at[1] == '-' ? "{}" : "");
    }
}

static gboolean is_slide(const PictureOptions *options)
{
    /* In mm: the pages of beamer's aspectratio 169, 1610, 149, 141, 32, 54 and 43. */
    static const double pages[][2] = {{160, 90}, {160, 100}, {140, 90}, {148.5, 105},
                                      {135, 90}, {125, 100}, {128, 96}};
    gboolean slide = options->slide;
    for (size_t i = 0; i < G_N_ELEMENTS(pages) && options->size.physical; i++)
        slide |= hypot(options->size.width / POINTS_PER_MM - pages[i][0],
                       options->size.height / POINTS_PER_MM - pages[i][1]) < 0.5;
    return slide;
}

/* A physical size is kept, so that its text stays as large as the preset made it, unless the column
 * is narrower, as that of IEEEtran's compsoc is. */
static char *sizing(const PictureOptions *options)
{
    if (is_slide(options))
        return g_strdup(FIT_SLIDE);
    return options->size.physical
               ? g_strdup_printf("width=\\ifdim\\linewidth<%gbp\\linewidth\\else%gbp\\fi",
                                 options->size.width, options->size.width)
               : g_strdup("width=\\linewidth");
}

/* Finds the graphic from whichever folder the snippet is read. */
#define LOOK_BESIDE                                                                                \
    "  \\ifdefined\\CurrentFilePath\\edef\\tilereelpath{{\\CurrentFilePath/}}"                     \
    "\\expandafter\\graphicspath\\expandafter{\\tilereelpath}\\fi\n"

static void append_graphic(GString *latex, const FrameSource *frames, const char *name,
                           gboolean animated)
{
    g_autofree char *size = sizing(frames->context->options);
    if (!animated) {
        g_string_append_printf(latex, "  \\includegraphics[%s]{%s}\n", size, name);
        return;
    }
    g_autofree char *stem = g_strndup(name, strrchr(name, '.') - name);
    ShortText playing = {"step"}; /* slides wait for a click */
    if (frames->choice == TAKE_FRAMES)
        playing = short_text("autoplay,loop,poster=%u", movie_frame_of_still(frames->movie));
    g_string_append_printf(latex, "  \\animategraphics[%s,%s]{%g}{%s}{}{}\n", playing.text, size,
                           frames->fps, stem);
}

char *latex_snippet(const FrameSource *frames, const Target *target, const char *poster)
{
    const CanvasSize *size = &frames->context->options->size;
    g_autofree char *name = g_path_get_basename(target->path);
    g_autofree char *graphic = g_path_get_basename(poster ? poster : target->path);
    gboolean movie = target->output->inclusion == INCLUDE_MOVIE,
             animated = !poster && frames->n_frames > 1,
             floats = !movie && !is_slide(frames->context->options);
    const char *environment = size->physical && size->width > WIDEST_COLUMN ? "figure*" : "figure";
    g_autoptr(GString) latex = g_string_new(LATEX_SIGNATURE);
    g_string_append_printf(latex, " Needs \\usepackage{%s}.\n",
                           movie      ? "multimedia"
                           : animated ? "graphicx,animate"
                                      : "graphicx");
    /* Without \par, a paragraph that is still open would be centred too. */
    g_string_append_printf(latex, floats ? "\\begin{%s}\n" : "\\par\n\\begingroup\n", environment);
    g_string_append(latex, "  \\centering\n" LOOK_BESIDE);
    if (movie)
        g_string_append_printf(latex,
                               "  %% A viewer looks for the movie beside the PDF of the talk.\n"
                               "  \\movie[autostart,loop]{\\includegraphics[" FIT_SLIDE
                               "]{%s}}{%s}\n",
                               graphic, name);
    else
        append_graphic(latex, frames, graphic, animated);

    g_autofree char *description =
        picture_describe(movie_picture(frames->movie, 0), !movie && !animated);
    g_string_append(latex, floats ? "  \\caption{" : "  % ");
    latex_append_text(latex, description);
    if (!floats)
        return checksum_append(g_string_append(latex, "\n  \\par\n\\endgroup\n")->str, '%');
    *strrchr(name, '.') = '\0';
    g_string_append_printf(latex, "}\n  \\label{fig:%s}\n\\end{%s}\n",
                           g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-'),
                           environment);
    return checksum_append(latex->str, '%');
}
