# `make` builds talk.pdf from the scenes of talk.ini. Keep scenes.mp4 beside it.
TILEREEL ?= ../../build/tilereel

all: talk.pdf

talk.pdf: talk.tex scenes.mp4 slides.pdf
	pdflatex -interaction=nonstopmode -halt-on-error talk.tex >/dev/null
	pdflatex -interaction=nonstopmode -halt-on-error talk.tex >/dev/null

scenes.mp4: talk.ini
	$(TILEREEL) storyboard talk.ini -o $@ --latex --quiet

slides.pdf: talk.ini
	$(TILEREEL) storyboard talk.ini -o $@ --quiet

clean:
	rm -f *.pdf *.mp4 *.aux *.log *.nav *.out *.snm *.toc scenes.tex

.PHONY: all clean
