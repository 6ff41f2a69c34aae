# Reads the paths of source files, one a line, and checks their includes.

BEGIN {
    uses["base"] = ""
    uses["mesh"] = "base"
    uses["deform"] = "mesh"
    uses["soft"] = "deform"
    uses["surface"] = "mesh"
    uses["scene"] = "mesh"
    uses["anim"] = "scene"
    uses["stage"] = "soft surface anim"
    uses["bake"] = "stage"
    uses["limber"] = "bake" # <limber/limber.h>, the whole core.
    for (layer in uses) in_core[layer] = 1
    uses["io"] = uses["gl"] = "limber"
    uses["app"] = uses["web"] = uses["samples"] = uses["benchmark"] = "io gl"

    standard = "^(assert|float|inttypes|limits|math|std[a-z]+|string|([a-z]*intrin|arm_neon|wasm_simd128))\\.h$"
    platform = "^(pthread|sched|unistd|windows|sanitizer/asan_interface)\\.h$"
}

function reaches(from, to,    below, i) {
    if (from == to) return 1
    for (i = split(uses[from], below, " "); i > 0; i--)
        if (reaches(below[i], to)) return 1
    return 0
}

function layer_of_public_header(name) {
    sub(/.*\//, "", name)
    sub(/\.h$/, "", name)
    if (name == "gl_compute") return "gl"
    if (name ~ /^(mixer|flipbook|md2_character)$/) return "anim"
    if (name ~ /^(colliders|fluid|offload|play|rig|skinned|springs|tearing)$/) return "soft"
    # Spring rigs are plain data that both models and the solver hold, and snapshots are taken in several layers.
    return name ~ /^(math|snapshot|spring_rig|support)$/ ? "base" : name
}

function layer_of_file(path,    parts) {
    split(path, parts, "/")
    return parts[1] == "include" ? layer_of_public_header(path) : parts[1] == "src" ? parts[2] : parts[1]
}

function is_beside(path, header) {
    sub(/[^\/]*$/, header, path)
    return path in exists
}

# Why the file may not include the header, or "" if it may.
function objection(path, header,    own, other, parts) {
    own = layer_of_file(path)
    if (own == "benchmark" && header ~ /^\.\.\/test\/[^.]*\.h$/) return ""
    if (header ~ /^\/|\.\.\//) return "a path may not climb out of its folder"
    if (header ~ /^limber\/internal\// && path !~ /^(src|include\/limber\/internal)\//)
        return "that is not installed, so only the libraries may use it"
    if (header ~ /^limber\//) {
        other = layer_of_public_header(header)
        return reaches(own, other) ? "" : own " may not use " other
    }
    sub(/^src\//, "", header)
    if (path !~ /^include\// && is_beside(path, header)) return ""
    if (split(header, parts, "/") > 1 && parts[1] in uses) {
        other = parts[1]
        if (path ~ /^include\//) return "a public header may include only public headers"
        if (own != other && !(own in in_core)) return own " may use only public headers"
        return reaches(own, other) ? "" : own " may not use " other
    }
    if (!(own in in_core) && path !~ /^include\//) return ""
    if (header ~ standard || (path ~ /^src\/base\// && header ~ platform)) return ""
    return "the core and the public headers have no dependencies"
}

function complain(message) {
    print message
    failed = 1
}

function check(path,    text, line, why) {
    if (!(layer_of_file(path) in uses)) return complain(path ": belongs to no layer")
    for (line = 1; (getline text < path) > 0; line++) {
        if (!sub(/^[ \t]*#[ \t]*include[ \t]*["<]/, "", text)) continue
        sub(/[">].*/, "", text)
        why = objection(path, text)
        if (why != "") complain(path ":" line ": includes " text ", but " why)
    }
    close(path)
}

{ exists[paths[NR] = $0] = 1 }

END {
    if (!NR) complain("there are no sources to check")
    for (n = 1; n <= NR; n++) check(paths[n])
    exit failed
}
