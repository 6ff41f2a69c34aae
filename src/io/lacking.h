/* How an error ends when an optional library was left out of the build. */
#ifndef LIMBER_IO_LACKING_H
#define LIMBER_IO_LACKING_H

#define LMB_LACKING(library, package)                                                                                  \
    library ", which this build lacks; install it (" package " on Debian) and build limber again"

#endif
