# `make` builds talk.pdf. Keep race.mp4 beside it.
TILEREEL ?= ../../build/tilereel
TRACES ?= ../traces
FLAGS = --preset beamer --latex --quiet

all: talk.pdf

talk.pdf: talk.tex run.pdf race.mp4 difference.pdf
	pdflatex -interaction=nonstopmode -halt-on-error talk.tex >/dev/null
	pdflatex -interaction=nonstopmode -halt-on-error talk.tex >/dev/null

run.pdf:
	$(TILEREEL) render $(TRACES)/cholesky-dmdas -o $@ --frames 60 --fps 6 $(FLAGS)

race.mp4:
	$(TILEREEL) compare $(TRACES)/versus-dmdas $(TRACES)/versus-darts -o $@ --nodes gpu $(FLAGS)

difference.pdf:
	$(TILEREEL) compare $(TRACES)/versus-dmdas $(TRACES)/versus-darts -o $@ \
	    --diff --view reloads --nodes gpu $(FLAGS)

clean:
	rm -f *.pdf *.mp4 *.aux *.log *.nav *.out *.snm *.toc run.tex race.tex difference.tex

.PHONY: all clean
