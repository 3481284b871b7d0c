#!/bin/sh
# manual.sh TILEREEL OUTPUT
#
# Writes the man page from the program's own help, so that the two cannot differ.
set -eu

# Usage lines and options become tagged paragraphs, and other indented lines stay as they are.
to_roff() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/`/\\(ga/g' -e 's/^\./\\\&./' | awk '
        !/^  / && verbatim { print ".EE\n.RE"; verbatim = 0 }
        sub(/^Usage: /, "") { print ".B " $0; next }
        /^$/ { print ".PP"; next }
        match($0, /^  (\\-., )?\\-\\-[^ ]+( [^ ]+)? /) && match($0, /^  (\\-., )?[^ ]+( [^ ]+)? +/) {
            flag = substr($0, 3, RLENGTH - 2)
            sub(/ +$/, "", flag)
            print ".TP\n.B " flag "\n" substr($0, RLENGTH + 1)
            next
        }
        sub(/^  /, "") && !verbatim { print ".RS 2\n.EX"; verbatim = 1 }
        { print }
        END { if (verbatim) print ".EE\n.RE" }'
}

help=$("$1" --help)
{
    printf '.TH TILEREEL 1 "" "%s"\n.nh\n.ad l\n' "$("$1" --version)"
    printf '.SH NAME\ntilereel \\- movies of where a task-based run keeps its data\n'
    printf '.SH DESCRIPTION\n'
    printf '%s\n' "$help" | to_roff
    printf '.SH COMMANDS\n'
    for command in $(printf '%s\n' "$help" | sed -n '/^Usage:/,/^$/s/^  tilereel \([a-z][a-z]*\).*/\1/p'); do
        printf '.SS %s\n' "$command"
        "$1" "$command" --help | to_roff
    done
    printf '.SH ENVIRONMENT\n.TP\n.B TMPDIR\nWhere packed traces are unpacked while they are read.\n'
    printf '.SH SEE ALSO\nThe manual, in share/doc/tilereel/docs under the same prefix as the program.\n'
} >"$2.new"
mv "$2.new" "$2"
