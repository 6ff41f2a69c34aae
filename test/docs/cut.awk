# Usage: awk -v out=FOLDER -v preludes=FOLDER -f cut.awk PAGE.md...
# Cuts the fenced blocks out of the pages, into these files:
#
#   program-PAGE-N.c   a C block that has `main`
#   fragments.c        every other C block. Each page is a function that starts with preludes/every-page.inc and, if
#                      there is one, preludes/PAGE.inc, which declare what its fragments take as given. A fragment also
#                      sees the variables of those above it. One that defines functions goes before that function.
#   scene-PAGE-N.json  a JSON block: a scene, or one object that is wrapped in a scene
#   commands.txt       the place and the arguments of each line of shell that runs the tool

function exists(path, line, found) {
    found = (getline line < path) >= 0
    close(path)
    return found
}

function end_page(name, prelude) {
    if (statements != "") {
        name = "page_" page
        gsub(/-/, "_", name)
        prelude = preludes "/" page ".inc"
        printf "void %s(void);\nvoid %s(void) {\n#include \"%s/every-page.inc\"\n{\n", name, name, preludes > fragments
        if (exists(prelude)) printf "#include \"%s\"\n", prelude > fragments
        printf "%s%s}}\n", statements, closers > fragments
    }
    statements = closers = ""
    programs = scenes = 0
}

function write(path, text) {
    printf "%s", text > path
    close(path)
}

function cut_c(placed) {
    placed = "#line " first_line " \"" FILENAME "\"\n" block
    if (block ~ /(^|\n)int main\(/) {
        write(out "/program-" page "-" ++programs ".c", placed)
    } else if (block ~ /(^|\n)(#include|static [^=\n]*\) \{)/) {
        printf "%s", placed > fragments
    } else {
        statements = statements "{\n" placed
        closers = closers "}"
    }
}

function cut_json(path) {
    path = out "/scene-" page "-" ++scenes ".json"
    write(path, block ~ /"version"/ ? block : "{\"version\": 1, \"objects\": [" block "]}\n")
}

function cut_command(line) {
    sub(/ +(#|[|>]|&&).*/, "", line)
    if (sub(/^(build\/bin\/)?limber /, "", line)) print FILENAME ":" FNR, line > commands
}

BEGIN {
    fragments = out "/fragments.c"
    commands = out "/commands.txt"
    printf "#include \"%s/headers.inc\"\n", preludes > fragments
    printf "" > commands
}

FNR == 1 {
    end_page()
    page = FILENAME
    gsub(/.*\/|\.md$/, "", page)
}

/^ *```/ {
    if (fenced && language == "c") cut_c()
    if (fenced && language == "json") cut_json()
    fenced = !fenced
    language = $0
    sub(/^ *```/, "", language)
    block = ""
    first_line = FNR + 1
    next
}

fenced { block = block $0 "\n" }
fenced && language == "sh" { cut_command($0) }

END { end_page() }
