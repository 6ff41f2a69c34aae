# Usage: find FILES_AND_FOLDERS | awk -f links.awk - README.md docs/*.md
# Prints each link, anchor, picture and quoted path that leads nowhere, each page that the README does not link to, and
# each picture that no page shows.

# As GitHub names a heading.
function anchor_of(heading) {
    sub(/^#+ /, "", heading)
    heading = tolower(heading)
    gsub(/[^a-z0-9 _-]/, "", heading)
    gsub(/ /, "-", heading)
    return heading
}

function resolved(target, path) {
    if (target ~ /^#/) return FILENAME target
    path = FILENAME
    sub(/[^\/]*$/, "", path)
    path = path target
    while (sub(/[^\/.]+\/\.\.\//, "", path)) continue
    return path
}

function need(path) {
    sub(/\/$/, "", path)
    needed[++count] = path
    place[count] = FILENAME ":" FNR
    sub(/#.*/, "", path)
    if (FILENAME == "README.md" || path !~ /\.md$/) reached[path] = 1
}

NR == FNR {
    there[$0] = 1
    next
}

/^ *```/ { fenced = !fenced }
fenced { next }

/^#+ / {
    anchor = FILENAME "#" anchor_of($0)
    there[repeats[anchor] ? anchor "-" repeats[anchor] : anchor] = 1
    repeats[anchor]++
}

{
    for (rest = $0; match(rest, /\]\([^)]*\)|(src|href)="[^"]*"/); rest = substr(rest, RSTART + RLENGTH)) {
        target = substr(rest, RSTART, RLENGTH - 1)
        sub(/^[^("]*[("]/, "", target)
        if (target !~ /^https?:/) need(resolved(target))
    }
    for (rest = $0; match(rest, /`(app|benchmark|cmake|docs|samples|scripts|src|test)\/[A-Za-z0-9_.\/-]*`/);
         rest = substr(rest, RSTART + RLENGTH))
        need(substr(rest, RSTART + 1, RLENGTH - 2))
}

END {
    for (i = 1; i <= count; i++)
        if (!(needed[i] in there)) print place[i] ": there is no " needed[i]
    for (path in there) {
        if (path ~ /^docs\/[^#]*\.md$/ && !(path in reached)) print "README.md does not link to " path
        if (path ~ /^docs\/images\// && !(path in reached)) print "no page shows " path
    }
}
