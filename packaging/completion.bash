# shellcheck shell=bash
# Bash completion for tilereel. The commands, options and choices are read from the program's help.

_tilereel_choices() {
    local program=$1 command=${COMP_WORDS[1]} word=$2 flag=$3 help
    if ((COMP_CWORD == 1)); then
        "$program" --help | sed -n '/^Usage:/,/^$/s/^  tilereel \([a-z-][a-z-]*\).*/\1/p'
        echo --help
        return
    fi
    help=$("$program" "$command" --help)
    if [[ $word == -* ]]; then
        sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help"
    elif [[ $flag == --preset || $command == presets ]]; then
        "$program" presets | awk '/^ *[a-z][a-z0-9-]*  / { print $1 }'
    elif [[ $flag == --view ]]; then
        sed -n 's/^  --view NAME .*: //p' <<<"$help" | sed 's/,\| or / /g'
    else
        awk -v flag="$flag" '$1 == flag && gsub(/\|/, " ", $2) { print $2 }' <<<"$help"
    fi
}

_tilereel() {
    local choices
    choices=$(_tilereel_choices "${1/#\~/$HOME}" "$2" "$3" 2>/dev/null)
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$2")
}

# With no choice to offer, the shell completes file names.
complete -o default -F _tilereel tilereel
