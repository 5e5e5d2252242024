pixsort(1)

# NAME

pixsort - rearrange an image's pixels until similar colours are neighbours

# SYNOPSIS

*pixsort* [_options_] _picture_|_palette_|_table_ _output_++
*pixsort* [_options_] _file_... *--out-dir* _dir_++
*pixsort* [_options_] *--sequence* _frame_...|*-* *--out-dir* _dir_|*-*++
*pixsort* [_options_] _file_... *--sheet* _output_++
*pixsort* [_options_] *--allrgb* _bits_ _output_++
*pixsort* *--verify* [*--unique*|*--reindex*] _a_ _b_++
*pixsort* *--list-devices*

# DESCRIPTION

pixsort sorts colours in two dimensions, on a GPU or a CPU, through OpenCL. With
*--streak* it makes the streaky "glitch" effect instead, and needs no device. It
never changes, adds or drops a pixel. Fully transparent pixels stay where they are
and influence nothing. It also orders a picture's tiles, many pictures on a sheet,
a palette's colours and a table's rows.

With no options, the neighbourhood shrinks from half the image to under a pixel,
and the whole picture becomes one smooth field. A _pass_ offers each pixel one
partner to swap with, but for those whose partner would lie past an edge.

The same input, options, seed and version give the same pixels on every device.
The arrangement that a seed gives may improve between versions. Option names,
exit statuses and JSON fields keep their meaning.

A sort that changes nothing still writes its output, and a warning gives the
likeliest cause. A clip gets one such warning at most, and none for a blank frame.

# EXAMPLES

Sort a photograph, then check that it has lost nothing:

	pixsort photo.jpg sorted.png++
pixsort --verify photo.jpg sorted.png

Keep the composition and melt the detail:

	pixsort photo.jpg melted.png --radius 12:1 --reach 30

Let the middle tones drip down, in streaks of uneven length:

	pixsort photo.jpg glitch.png --streak columns --break-random 200

Make one picture out of another's pixels, and film it:

	pixsort a.png b.png --target face.jpg --animate morph.apng

Order a palette as one ramp:

	pixsort colours.gpl ramp.gpl --columns 1

Put a folder on a contact sheet:

	pixsort photos/\*.jpg --sheet sheet.png

Lay embeddings out on a grid, with like beside like:

	pixsort items.npy grid.npy --metric cosine

Sort a folder, in a way that can be resumed:

	pixsort photos/\*.jpg --out-dir sorted --skip-existing

# OPTIONS

Options may stand anywhere. A value follows as the next argument or after *=*.
If an option is repeated, the last value holds. After *--*, every argument is a
file. A combination that has no meaning is a usage error that says why.

## Sorting

*--effort* normal|fast|best
	How many passes to make. A small image gets extra, as they cost little. The
	default is normal. *--effort*, *--iters* and *--time* exclude one another.

*--radius* _R_|_A_:_B_
	_R_ keeps the radius fixed, which gathers the colours into blobs; it takes
	*--iters* or *--time*, not *--effort*. _A_:_B_ shrinks it from _A_ to _B_, which
	leaves alone what is much larger than _A_. From 1 to 65535.

*--iters* _N_
	With a fixed radius, make _N_ passes; the default is 1000. Otherwise,
	spread the work of _N_ passes over the schedule. However few they are, a
	full sort leaves a photograph no rougher than it came. 0 copies the image, and
	needs no device. At most 1000000000.

*--time* _seconds_
	Measure the device on each image, and run the *--iters* that fits this
	time. The JSON and the PNG's text chunk record the number, so the result
	can be reproduced. Start-up, measuring, files and recording take time on
	top.

*--reach* _N_
	No pixel ends more than _N_ pixels from where it began, along either axis.
	After *--shape* or *--shuffle*, it begins where they put it.

*--space* lab|oklab|rgb
	The colour space in which likeness is measured. The default is lab
	(CIELAB). Samples are taken as sRGB.

*--edges* neutral|dark|wrap
	neutral, the default, draws no colour to the borders. dark gathers dark
	pixels at borders and holes. wrap joins opposite borders, so that the
	result tiles with no seam. With *--radius*, it first stirs the borders of a
	picture that has a seam, unless *--reach* or *--fade* holds the pixels back.

*--kernel* disc|box
	The neighbourhood at a fixed radius. disc, the default, weighs a neighbour
	at distance d by 1/(d²+1). Up to radius 3 the weights are exact, and up to 6
	they are rounded. Above that the disc is approximate, and misplaces
	about a tenth of its weight. box weighs a square evenly.

*--translucent* auto|keep|move
	Whether partly transparent pixels move. auto, the default, keeps them in
	place, so that a soft edge survives, unless they outnumber the opaque
	ones. Pixels that are kept still count as neighbours. With *--unique* or
	*--reindex* the default is move.

*--seed* _N_
	Choose another arrangement, from 0 (the default) to 2⁶⁴-1.

*--shuffle*
	Start from a uniformly random arrangement of the pixels that may move.
	With *--iters 0*, only shuffle.

## Directing the sort

The result is still one smooth field. These belong to the full sort, so
*--radius* and *--target* are refused with them.

*--guide* _file_
	Put the colours where _file_ has them. A few blobs are enough, and any
	picture will do. Where it is transparent it asks for nothing, so a sketch
	need not cover the canvas. One that is all one colour is ignored, with a
	warning.

*--layout* auto|linear:_deg_|radial|random
	Where dark and light go, in place of a guide. auto, the default, leaves
	that to the sort. linear goes from dark to light along a direction: 0 is
	left to right, and 90 top to bottom. _deg_ may be negative or fractional,
	and counts to a thousandth; plain linear is linear:0. In a single row or
	column, such as a palette, a direction straight across it runs along it: 0
	and 90 begin dark, and 180 and 270 light. radial goes from a dark centre
	outward. random gives each *--seed* a composition of its own. These two tile
	with *--edges wrap*, and linear is refused there.

*--reverse*
	Turn a layout round, from light to dark, or make streaks fall in *--by*.

*--strength* 0..100
	How closely a guide or a layout is followed. Higher is more faithful, and
	lower is smoother. The default is 50, which keeps a sketch's shapes but only
	a photograph's broad masses. 100 gives a soft likeness, and 0 ignores it.

*--finish* smooth|clean
	smooth, the default, makes neighbours as alike as they can be, which can
	leave faint pink and green patches in flat areas. clean trades those for
	a fine grain. With *--fade* or a short *--reach*, pixels that cannot go far
	scatter, so the picture dissolves like frost where smooth would melt it.

## Imitating a picture

*--target* _file_
	Arrange the pixels to look like _file_, whose transparency counts as black.
	Neighbours play no part, so *--radius*, *--kernel*, *--edges* and *--finish*
	are refused.

*--dither*
	Match the target as it is seen from afar, by mixing pixels whose mean is
	the colour wanted. It pays where the input has colours that the target
	lacks, as with *--allrgb*. The mean colour stays the input's, and the
	difference goes mostly into the shadows. A *--reach* under 4 leaves no room
	to mix.

*--proximity* 0..100
	Prefer short trips to a close match, so that the input shows through the
	target. The default is 0. At 50 the input's colours lie about where they
	did, and at 100 its shapes show, with the target's lines drawn on them.

## Streaks

Paths cover the image, and each pixel lies on exactly one. A _segment_ is a run
of pixels along a path that are within the threshold, with no break among them.
Each segment gets a stable sort. A pixel that is transparent, masked or kept by
*--translucent* ends a segment and stays. The kinds of break add to the threshold
and to one another. What is random depends on *--seed* and the place alone.

No OpenCL runtime is started, and *--device* is ignored. The options that pace or
direct the other sorts are refused.

*--streak* rows|columns|_deg_|circles|rays|flow
	The paths. Lines go at any angle: 0 is rows, from left to right, and 90 is
	columns, from top to bottom. _deg_ may be negative or fractional. circles go
	clockwise, and rays outward. flow lays brush strokes along the picture's own
	contours.

*--centre* _X_,_Y_
	The centre of circles or rays, as shares of the width and the height from
	the top left. The default is 0.5,0.5. From -1 to 2, so it may lie outside.

*--by* lightness|hue|saturation|intensity|minimum
	What rises along a segment. The first three are those of HSL, and the
	default is lightness. intensity is the sum of red, green and blue, and
	minimum the least of them.

*--threshold* _A_:_B_
	Sort only pixels whose lightness, (max + min) / 2, is from _A_ to _B_
	inclusive. The default is 0.25:0.8, and 0:1 takes every pixel.

*--break-edges* _step_
	Break where lightness changes by at least this much, of 1, from one pixel
	to the next. 0.08 suits a sharp photograph.

*--break-random* _N_
	Break at random, every _N_ pixels on average.

*--break-waves* _N_
	Break along wavy lines that cross the paths about _N_ pixels apart.

*--break-at* _file_
	Break where _file_ passes between black and white, at middle grey. With
	*--break-edges*, break at the edges of _file_ instead of the input's. It is
	scaled as a mask is.

*--max-length* _N_
	Cut a longer segment into pieces of _N_ pixels, from its start.

*--unsorted* 0..100
	Leave this percentage of the segments as they are. The default is 0.

With *--fade*, black stays and darker greys break streaks more often. With
*--animate*, each streak grows from its start.

## Masks, fades and shapes

In a batch, each applies to every file. A shape comes first, and the others are
scaled to its result.

*--mask* _file_
	Move only the pixels under white (lighter than middle grey). Those under
	black or transparency stay, and still attract their neighbours.

*--invert-mask*
	Move just the pixels that the mask would keep.

*--fade* _file_
	Grey limits how far a pixel travels: black or transparency stays, and
	white is free, so a picture dissolves by degrees. *--shuffle* heeds no such
	limit, and is refused.

	A grey of _g_, from 0 to 1, allows _g_ cubed of the longer side along either
	axis, rounded up at most: 1/64 of it at a quarter, and 1/8 at middle grey.
	With a shorter *--reach* _N_ it is that share of _N_, so white is _N_. Of the greys
	where a pixel begins and ends, the darker counts.

*--invert-fade*
	White stays, and black or transparency is free.

*--framing* crop|pad|stretch
	A mask, fade, guide or target of another size is scaled to the image. If
	its proportions differ, crop, the default, cuts off two ends equally;
	stretch distorts it; and pad shows all of it between two bars. In the bars,
	a mask or a fade goes on as its edge does, a guide asks for nothing, and a
	target has the mean colour of that edge.

	A mask is cut at middle grey after scaling, so its outline is smooth. What
	is black in a fade stays exactly black.

*--shape* _file_
	Pour the input's visible pixels into the opaque area of _file_, or into
	its white area if it has no transparency. The output has the shape's size,
	and is transparent elsewhere. The two counts of pixels must be equal.

*--fit*
	Scale the shape to hold exactly the input's pixels. Its outline is drawn
	afresh, at middle grey or at half the opacity of its ink, so even small
	lettering comes out smooth, the more so if it is anti-aliased.

## Mosaics and contact sheets

Both sort square tiles, and judge each by its colour, by how that is spread over
it, and by how busy it is. With a fixed *--radius*, *--edges dark*, *--guide*,
*--layout*, *--finish clean*, *--dither*, *--proximity*, *--fade*, *--streak* or
*--sequence*, only its mean colour counts. With *--motion travel* the tiles glide
whole, over what is left of the start.

Under *--block*, lengths are in pixels: *--reach* and *--max-length* are rounded down
to whole tiles, and the others up. On a sheet they count cells.

*--block* _N_
	Move whole tiles of _N_ by _N_ pixels, cut from the top left. A tile moves only
	if all of its pixels may. A ragged margin stays, and a picture that holds no
	two whole tiles is copied, with a warning. 1 is the plain sort.

*--sheet* _file_
	Shrink all the inputs onto this PNG, like beside like. Empty cells lie at its
	end, and are transparent. It is 8-bit sRGB, to which each picture is
	converted. With *--target* it is a mosaic of photographs.

	A file that cannot be read is named and left out. The sheet is still written,
	and the exit status is 1. A wildcard may match the features, or the sheet,
	list and recording that an earlier run wrote under the same names: those are
	passed over.

*--cell* _N_
	The side of each picture on the sheet; the default is 128. A picture is
	cropped to fill its cell, or with *--framing pad* lies between transparent bars.

*--gap* _N_
	Leave _N_ transparent pixels between the cells; the default is 0.

*--sheet-list* _file_
	Write which file went where, to a .csv or .tsv or to *-*. The columns are label,
	which is the file's name as it was given, row and column, both from 0.

*--features* _file_
	Judge the pictures by the rows of this .npy or CSV, such as their embeddings.
	If any column holds the files' names, each file takes the row that names it.
	Folders, letter case and extensions may differ, rows may be spare, and a
	file with no row is refused. With no names, or with *--label none*, there must
	be one row for each file, in their order. The options under *Tables* apply
	to it, and those that go by colour are refused.

## Palettes and pixel art

*--allrgb* _bits_
	Take every colour of that depth once, in place of an input file. From 3
	to 24: 18 gives 512×512, and 24 gives 4096×4096.

*--unique*
	Take each distinct colour of the input once, and lay those out as a
	palette: *pixsort sprite.png out.gpl --unique*. Without it, a picture that
	is written as a palette lists every visible pixel.

*--reindex*
	Sort the palette of an indexed picture, into one ramp unless *--columns* is
	given, and write an indexed PNG that looks the same. Unused entries are
	kept, and a fully transparent one keeps its index.

*--columns* _N_
	Lay a palette, table or sheet out _N_ wide; 1 gives one ramp. The default is
	near square, or from one .gpl to another what the Columns line says. An
	image that is written as a palette keeps its own grid unless this is given.

*--scale* _N_
	Write each pixel, in the output and in frames, as a square of _N_ a side.

## Tables

The result is a grid of the items, near square unless *--columns* or *--shape* says
otherwise. A shape is always scaled to hold them. The options of *Sorting* apply,
but for a fixed radius and those about colour; so does *--mask*. See *FILES*.

One line says what was read: the items, the channels, the column of labels, the
columns that were left out, and the missing values. Empty cells, NA and NaN are
missing, and an item goes where its other values would put it. These options
serve the table of *--features* too.

*--metric* euclidean|cosine
	What measures likeness. The default is euclidean. cosine heeds only the
	items' directions, which suits most embeddings.

*--scale-columns* none|standard|range
	For columns in mixed units. standard gives each a mean of 0 and a variance
	of 1, and range makes each run from 0 to 1. Outliers are drawn in first. It
	comes before *--metric*. If a few columns hold nearly all the variance, a
	warning names them, unless this is given.

*--channels* _columns_
	Sort by just these columns, with commas between them. Each is a heading in
	either letter case, a number from 1, a range such as 2-5 or a:d, or the start
	of some headings and a star, such as 'emb\*'. A minus before one leaves it
	out, and a list that opens with one, such as -price, starts from the
	default: every column of numbers or lists that is not an ID or a counter.

*--label* _heading_|_N_|none
	The column of a CSV that names the items: a heading, or else a number from 1.
	The default is the first column of text, else of IDs, else a counter. Of
	several, one with a heading such as name or file comes first. With none, IDs
	and counters are sorted by too.

*--header* auto|yes|no
	Whether a CSV's first row holds headings. auto, the default, looks for text
	above the numbers, and refuses a row that could be either.

*--missing* auto|none|_number_
	The number that stands for a missing value. auto, the default, looks for a
	far-off one that is repeated, such as -9999. With none, every number counts.

*--flatten*
	Read an array of (_N_, _H_, _W_) as _N_ items, as for a stack of pictures, and not
	as a grid of _N_ by _H_ items.

## Animating

*--animate* _path_
	Record the way from the start to the result, as *--motion* says. The result
	is the same as without recording. _path_ is:

	- _name_.apng, for an animated PNG;
	- _name_.y4m, a FIFO, or *-* for stdout, for Y4M video composited on black;
	- a .png name with one %d or %04d, for PNGs numbered from 0 (%% is a %).

	{stem} in _path_ stands for the input's name without its folder and
	extension. A batch requires it. Missing folders are made. A recording that
	would replace another output, under any name, is refused, and without
	*--force* so is one that would replace an input.

*--motion* sort|travel
	With *sort*, the default, the frames are the sort's own arrangements, from
	the one it starts with, and change as evenly as whole passes allow. To find
	them the sort runs twice. A large full sort cuts at once to a mosaic that
	grows finer.

	With *travel*, which is the one to share, each pixel glides from its place
	in the input to its place in the result, and like colours flow together.
	The frames between show only the picture's own colours, though not each
	pixel once. Pixels that may not move stay still, and the others pass behind
	them. With *--shape* the input starts in the middle of the shape's canvas,
	shrunk if it does not fit.

*--frames* _N_
	Exactly _N_ frames, holds and the way back included, from 2 to 1000000; the
	default is 60. A sort's frames repeat if there are fewer passes.

*--fps* _N_
	Frames a second in an APNG or Y4M, from 1 to 1000; the default is 30.

*--ease* linear|smooth|in|out
	The pace: even, slow at both ends, slow at the start, or slow at the result.
	The default is *linear* for a sort and *smooth* for travel.

*--hold* _N_
	Show the start and the result for _N_ more frames each; the default is 0.

*--bounce*
	Come back the same way, to the frame before the first, so that a loop has no
	seam. For this *--motion sort* keeps its frames in a temporary file, at 4
	bytes a pixel each.

## Batches and scripts

*--out-dir* _dir_
	Make _dir_, and sort each file to _dir_/_stem_.png. A palette or a table keeps
	its format. Each result equals that of a single run. A bad file is reported, and the
	rest go on. Two inputs with one output name, or an output that would
	replace an input, are refused before any work. With *--force*, each file may
	replace itself.

*--sequence*
	Take the inputs, in order, as the frames of one clip, and sort each on from
	the result before it, so that it does not flicker. With *--radius*, *--reach*,
	*--fade*, *--target* or *--streak*, each is sorted as if alone.

	The frames are files, or PNGs back to back on standard input or another
	pipe, as *ffmpeg -i* _video_ *-f image2pipe -c:v png -* writes them. The results
	go to *--out-dir*, where a pipe's frames are 000001.png and so on, or back to
	back to the last argument, which is *-* or a pipe. A bad frame, or one of
	another size, ends the clip, and the frames before it stand.
	*--skip-existing* resumes a clip with the same result, and refuses frames that
	were made with other options or from other pictures.

*--skip-existing*
	Pass over a file whose output exists and is not empty. A partial is never
	taken for a result, and is removed once its result is written.

*--force*
	Replace any existing output, even a file that the sort reads; see *FILES*.

*--save-every* _seconds_
	Keep _stem_.partial.png up to date beside the output, and remove it on
	success. If the sort reads a file of that name, or may not replace it, the
	partial is _stem_.partial.partial.png.

*--json*
	Print one line on stdout for each image. See *JSON*.

*-q*, *--quiet*
	Show no progress bar, closing line or notices. Off a terminal there is no
	bar or closing line in any case.

*-v*, *--verbose*
	Show the device, back end and build options on stderr.

## Devices

These change the speed, never the result.

*--device* gpu|cpu|_index_
	The default is a GPU on any platform, else a CPU. Each device and driver is
	checked once against a known answer. One that is too old, cannot build the
	kernels or fails the check is passed over with a notice, or is an error if
	no other fits the choice.

*--list-devices*
	List each OpenCL device with its index, kind, name, platform and memory.

*--subgroups* auto|emulated|khr|ptx|off
	How the lanes of a subgroup share pixels: through local memory, the
	Khronos extensions, NVIDIA's instructions, or not at all. auto, the
	default, is ptx on NVIDIA's driver and off on all others; khr is used only
	when named. A back end that the device lacks is an error.

*--tile* auto|off|8|16|32
	Dispatch work-groups in columns of this width, for cache reuse. auto, the
	default, is off, as no tested device gains from it.

*--build* auto|sized|general
	Whether the image's width and height are compiled into the kernels. That
	makes them a few per cent quicker, but costs seconds of compiling for each
	new size. auto, the default, does so only for a radius up to 6 and a run
	of minutes. All give the same pixels.

## Other

*--verify*
	Exit 0 if the two files hold the same visible pixels, whatever their sizes
	and encodings. Otherwise exit 1 and say how they differ. Needs no device.
	A JPEG also matches the slightly different pixels that pixsort 1.0.0 found
	in it.
	With *--unique* they need only have the same colours. With *--reindex* they
	must match pixel by pixel. A picture is compared with a palette in sRGB.

*-h*, *--help*
	*-h* shows a screen of examples, and *--help* every option as well.

*--version*
	Show the version.

# FILES

An input is a PNG, JPEG, WebP, TIFF, GIF or BMP picture, or a palette, told by
its content. Other formats, animations and files of several pages are refused
with a command that converts them. The limit is 134217728 (2²⁷) pixels, and
65535 a side, in a file of up to 2 GiB.

A truncated file is refused. So is a PNG that fails a checksum, unless only an
optional chunk does: that is dropped with a warning. In the other formats,
damage can go unnoticed.

A palette is a .hex list (a line may hold several colours, and #RRGGBBAA has its
alpha last), Paint.NET .txt, GIMP .gpl, JASC or RIFF .pal, Photoshop
.act or .aco, or Adobe .ase. Names pass between .gpl, .aco and .ase. Swatches in
CMYK, Lab or another model with no exact RGB are refused. A .pal output is JASC
unless the input was RIFF.

A table is a .npy array of integers, floats or bools, or a CSV. The limits are
16777216 (2²⁴) items and 65536 channels. An array of (height, width, channels)
keeps its grid. Numbers keep at most 53 bits, or about 16 digits, so integers past
2⁵³ that differ only in their last digits sort as equals: subtract their common
offset first. A table's output is a .npy array of (height, width) item numbers,
from 0 and with -1 in empty cells, or a .csv or .tsv of each item's label, row and
column. _docs/tables.md_ has the forms of CSV.

Any other output is a palette if its name ends as one of those does, and a PNG if it
ends in .png. Any other extension, as in out.jpg or out.kpl, is refused. A name
that implies nothing, such as out, frame.0001, out.tmp or a pipe's, gets the
input's palette format, or PNG.

An existing file is replaced only if pixsort wrote it, it is empty, it is the
input or holds the same colours and the result will keep them, or *--force* is
given. A file that an option reads always needs *--force*. A .hex, .pal, .act, .aco
or .ase cannot show who wrote it, and is guarded only if the input has the same
extension. A *--sheet* that comes before its pictures replaces no picture but a
sheet. A refusal is exit 2, or in a batch a failed file.

A PNG keeps the input's depth, colour type, palette order, colour profile and
DPI. EXIF is dropped, once its orientation has been applied. A text chunk named
Software records the version and the options that reproduce the result, with the
word FILE in place of any path, and COLUMNS for headings that would need quotes.

CMYK becomes sRGB, through its profile if it has one. A picture is also converted
to sRGB for a sheet, a palette or Y4M video, and a guide or a target to the colour
space of each input. A camera's JPEG that states Adobe RGB only in its EXIF gets
that profile. _docs/files.md_ has the details.

On Windows, whose shells expand no wildcards, pixsort expands \* and ? in the
names of its inputs.

An output appears whole or not at all, and may be the input itself. A symbolic
link is followed; a FIFO or a device is written to. A file named *-* is stdin or
stdout. Image data never goes to a terminal, or to stdout beside *--json*.

# JSON

Each line is one object, in the order of the inputs. Later versions may add
fields. In a file name, a byte that is not UTF-8 appears as U+FFFD.

*input*, *output*
	The paths. *input* is null for *--allrgb* and *--sheet*.

*frame*
	With *--sequence*, the frame's number, from 1.

*width*, *height*
	The size that was sorted, before *--scale*. With *--reindex*, the picture's.

*columns*, *rows*
	With *--block* or *--sheet*, the count of tiles each way.

*files*, *left_out*
	The files on a sheet, and those that could not be read. Each of the latter
	has had a line of its own, as a failed file, in no fixed order.

*items*, *channels*
	For a table or *--features*, the counts of its items and of the numbers by
	which each was sorted. The next four entries go with these.

*label_column*
	The column of labels, or the one that named a sheet's files, or null. A
	column is given as its heading, or else as its number from 1.

*columns_left_out*, *wide_columns*
	Lists of the columns that were not read, and of those that hold nearly all
	the variance. The second is empty with *--scale-columns*.

*missing*, *missing_marks*
	The count of missing values, and a list of the numbers that stood for one.

*empty_rows*
	The rows that have a number but no cell, as they are wholly empty.

*device*
	Its name, or null if none was needed.

*seed*, *iters*
	The options' values. *iters* is what was given or what *--time* chose, else
	null.

*passes*, *swaps*
	What the sort did. Streaks always count 1000 passes, the steps in which an
	animation can grow them, and their *swaps* are the pixels that moved.

*distance_before*, *distance_after*
	The mean distance between visible neighbours in the input and in the
	result, in the units of *--space* (Oklab times 100). Lower is smoother.
	A table's is Euclidean, in its own units, whatever the metric and scaling.

*sort_seconds*
	From the first pass enqueued to the last one finished, less the time spent
	on frames and partials.

*total_seconds*
	From starting on the file to having written its output. In a batch these
	spans overlap.

A failed file has only *input* and *error*. An interrupted one has *input*,
*error* ("interrupted") and *partial* (a path, or null). A skipped one has
*input*, *output* and *skipped* (true).

# SIGNALS

Ctrl-C (SIGINT), SIGTERM or SIGHUP stops the sort and saves the state so far as
_stem_.partial.png beside the output, unless that is a pipe or a device. A
table's has its output's extension. A recording ends as a valid shorter one. Before the first pass, nothing is
saved. A second signal stops at once. pixsort then dies of the first signal, so
that a shell's loop ends too.

# EXIT STATUS

*0*
	Success.

*1*
	A job failed, or *--verify* found a difference. An existing output is left
	as it was, even if only its *--json* line could not be written. The exception is
	a sheet that only lacks some files.

*2*
	Bad usage, or an output that may not be replaced.

*129*, *130*, *143*
	How a shell reports death by SIGHUP, SIGINT or SIGTERM. On Windows these are
	exit statuses.

# ENVIRONMENT

*TMPDIR*
	The folder for the temporary file of *--bounce*. The default is /var/tmp.
	Windows uses *TMP*.

*POCL_CACHE_DIR*
	Where PoCL, the OpenCL runtime for CPUs, keeps compiled kernels. The default
	is pocl/kcache in the user's cache. Truncated files there are compiled again.

*RUSTICL_ENABLE*
	The drivers that Mesa offers to OpenCL: radeonsi for AMD, iris for Intel.

*XDG_CACHE_HOME*
	The user's cache; ~/.cache by default. The verdicts on devices are in
	pixsort/notes. In place of a cache that is unwritable, pixsort uses
	pixsort-cache-_uid_ under *TMPDIR*, or /tmp.

# SEE ALSO

*clinfo*(1), *ffmpeg*(1), *parallel*(1)

In the source, _README.md_ lists the pages of _docs/_. Start with _docs/recipes.md_,
which has a picture of each effect. _CHANGELOG.md_ says what differs between versions.
