# `make` builds paper.pdf, and `make clean all LOOK='--preset grey'` builds it for grey print.
TILEREEL ?= ../../build/tilereel
TRACES ?= ../traces
FLAGS = --latex --quiet $(LOOK)

all: paper.pdf

paper.pdf: paper.tex moments.pdf reloads.pdf memory.pdf animation.pdf
	pdflatex -interaction=nonstopmode -halt-on-error paper.tex >/dev/null
	pdflatex -interaction=nonstopmode -halt-on-error paper.tex >/dev/null

moments.pdf:
	$(TILEREEL) compare $(TRACES)/versus-dmdas $(TRACES)/versus-darts -o $@ \
	    --strip 3 --nodes gpu --align progress --preset ieee-wide $(FLAGS)

reloads.pdf:
	$(TILEREEL) compare $(TRACES)/versus-dmdas $(TRACES)/versus-darts -o $@ \
	    --view reloads --nodes gpu --hide title,clock,timeline --preset ieee-column $(FLAGS)

memory.pdf:
	$(TILEREEL) compare $(TRACES)/versus-dmdas $(TRACES)/versus-darts -o $@ \
	    --view sweep --nodes gpu0 --preset ieee-column $(FLAGS)

animation.pdf:
	$(TILEREEL) render $(TRACES)/cholesky-dmdas -o $@ \
	    --frames 40 --fps 5 --nodes gpu --preset ieee-column $(FLAGS)

clean:
	rm -f *.pdf *.aux *.log *.out moments.tex reloads.tex memory.tex animation.tex

.PHONY: all clean
