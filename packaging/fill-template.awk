# Usage: awk -v format=man|bash|zsh|fish -v version=VERSION -f fill-template.awk TABLE TEMPLATE
# Prints the template with its lines @COMMANDS@ and @OPTIONS@ made from describe-tool.sh's table.
BEGIN { FS = "\t" }

NR == FNR && $1 == "command" { commands++; name[commands] = $2; synopsis[commands] = $3; summary[commands] = $4 }
NR == FNR && $1 == "option" {
    options++; owner[options] = $2; option[options] = $3; value[options] = $4; help[options] = $6
    kind[options] = $5; sub(/ .*/, "", kind[options])
    words[options] = substr($5, length("words ") + 1)
    sharers[$3, $4, $6]++
}
NR == FNR { next }

$0 == "@COMMANDS@" { for (c = 1; c <= commands; c++) print_command(c); next }
$0 == "@OPTIONS@" { print_options(); next }
{ sub(/@VERSION@/, version); print }

END { if (!commands || !options) { print "the tool's help has no commands or no options" >"/dev/stderr"; exit 1 } }

# awks differ on backslashes in gsub's replacement.
function escape(text, characters,    i, letter, escaped) {
    for (i = 1; i <= length(text); i++) {
        letter = substr(text, i, 1)
        escaped = escaped (index(characters, letter) ? "\\" : "") letter
    }
    return escaped
}
function roff(text) { return escape(text, "-") }
function quote(text) { return "\"" escape(text, "\"$\\") "\"" }

function print_command(c) {
    if (format == "man") printf ".TP\n.B limber %s \\fR%s\n%s\n", name[c], roff(synopsis[c]), roff(summary[c])
    if (format == "bash") printf "        %s\n", name[c]
    if (format == "zsh") printf "    %s\n", quote(name[c] ":" summary[c])
    if (format == "fish")
        printf "complete -c limber -n __limber_needs_command -f -a %s -d %s\n", name[c], quote(summary[c])
}

function print_options(    o) {
    if (format == "man") man_options()
    for (o = 1; o <= options; o++) {
        if (format == "bash") bash_option(o)
        if (format == "zsh") zsh_option(o)
        if (format == "fish") fish_option(o)
    }
}

function man_options(    c) {
    man_section("Every command", 1, 1)
    for (c = 1; c <= commands; c++) man_section("limber " name[c], c, 0)
}

function man_section(title, c, common,    o, list) {
    print ".SS " title
    for (o = 1; o <= options; o++) {
        if (owner[o] != name[c] || (sharers[option[o], value[o], help[o]] == commands) != common) continue
        printf ".TP\n\\fB%s\\fR%s\n%s\n", roff(option[o]), value[o] ? " \\fI" value[o] "\\fR" : "", roff(help[o])
        if (!words[o]) continue
        list = words[o]; gsub(/=/, "", list); gsub(/ /, ", ", list)
        if (index(help[o], substr(list, 1, index(list, ",") - 1))) continue # The help lists them already.
        printf ".br\nOne of: %s.\n", roff(list)
    }
}

function bash_option(o,    takes) {
    takes = kind[o] ? kind[o] : value[o] ? "text" : "flag"
    printf "        %s\n", quote(owner[o] " " option[o] " " takes (words[o] ? " " words[o] : ""))
}

function zsh_option(o,    action) {
    if (kind[o] == "file") action = "_files"
    if (kind[o] == "folder") action = "_files -/"
    if (kind[o] == "words") action = words[o] ~ /=/ ? "compadd -S '' " words[o] : "(" words[o] ")"
    printf "    %s\n", quote(owner[o] " *" option[o] (value[o] && option[o] ~ /^--/ ? "=" : "") \
        "[" escape(help[o], "[]") "]" (value[o] ? ":" value[o] ":" (action ? action : " ") : ""))
}

function fish_option(o,    takes) {
    if (value[o]) takes = " -x"
    if (kind[o] == "file") takes = " -r -F"
    if (kind[o] == "folder") takes = " -x -a '(__fish_complete_directories)'"
    if (kind[o] == "words") takes = " -x -a " quote(words[o])
    printf "complete -c limber -n '__limber_command_is %s' %s%s -d %s\n", owner[o],
        option[o] ~ /^--/ ? "-l " substr(option[o], 3) : "-s " substr(option[o], 2), takes, quote(help[o])
}
