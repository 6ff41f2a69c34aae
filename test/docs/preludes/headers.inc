#include <epoxy/gl.h>
#include <limber/gl.h>
#include <limber/io.h>
#include <limber/limber.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
