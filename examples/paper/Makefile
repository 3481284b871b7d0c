# `make` builds paper.pdf, and `make clean all LOOK='--preset grey'` builds it for grey print.
TILEREEL ?= ../../build/tilereel
TRACES ?= ../traces
CAMPAIGN = $(TRACES)/../campaign/* --key '{sched}-n{n}-m{mem}'
FLAGS = --latex --quiet $(LOOK)

all: paper.pdf

paper.pdf: paper.tex moments.pdf reloads.pdf memory.pdf scaling.pdf table.tex animation.pdf
	pdflatex -interaction=nonstopmode -halt-on-error paper.tex >/dev/null
	pdflatex -interaction=nonstopmode -halt-on-error paper.tex >/dev/null

moments.pdf:
	$(TILEREEL) compare $(TRACES)/versus-dmdas $(TRACES)/versus-darts -o $@ \
	    --strip 4 --nodes gpu --align progress --preset ieee-wide $(FLAGS)

reloads.pdf:
	$(TILEREEL) compare $(TRACES)/versus-dmdas $(TRACES)/versus-darts -o $@ \
	    --view reloads --nodes gpu --hide title,clock,timeline --preset ieee-column $(FLAGS)

memory.pdf:
	$(TILEREEL) compare $(TRACES)/versus-dmdas $(TRACES)/versus-darts -o $@ \
	    --view sweep --nodes gpu0 --preset ieee-column $(FLAGS)

scaling.pdf:
	$(TILEREEL) compare $(CAMPAIGN) --where mem=150 -o $@ \
	    --view scaling --x working_set_bytes --y gflops --by sched --preset ieee-column $(FLAGS)

table.tex:
	$(TILEREEL) compare $(CAMPAIGN) --where mem=150 -o $@ --y gflops,moved_bytes,reloads --quiet

animation.pdf:
	$(TILEREEL) render $(TRACES)/cholesky-dmdas -o $@ \
	    --frames 40 --fps 5 --nodes gpu --hide timeline --preset ieee-column $(FLAGS)

clean:
	rm -f *.pdf *.aux *.log *.out moments.tex reloads.tex memory.tex scaling.tex table.tex \
	    animation.tex

.PHONY: all clean
