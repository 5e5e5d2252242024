pixsort(1)

# NAME

pixsort - rearrange an image's pixels until similar colours are neighbours

# SYNOPSIS

*pixsort* [_options_] _picture_|_palette_|_table_ _output_++
*pixsort* [_options_] _clip_|_picture_ _clip_++
*pixsort* [_options_] _file_|_folder_... *--out-dir* _dir_++
*pixsort* [_options_] *--sequence* _frame_...|*-* *--out-dir* _dir_|_clip_|*-*++
*pixsort* [_options_] _file_|_folder_... *--sheet* _output_++
*pixsort* [_options_] *--allrgb* _bits_ _output_++
*pixsort* [_options_] _picture_ *--animate* _path_++
*pixsort* *--recipe* _file_++
*pixsort* *--verify* [*--unique*|*--reindex*] _a_ _b_++
*pixsort* *--list-devices*++
*pixsort* *--web*

# DESCRIPTION

pixsort sorts colours in two dimensions, on a GPU through OpenCL, or on the CPU.
It never changes, adds or drops a pixel. Fully transparent pixels stay in place
and influence nothing. It also sorts video, tiles, photographs, palettes and table
rows.

The sort is a series of _passes_, each of which offers the pixels a partner to
swap with. The default, the _full sort_, shrinks the neighbourhood from half the
image to under a pixel, which turns the picture into one smooth field. If a sort
changes nothing, the output is still written and a warning gives the likely cause.

The same input, options, seed and version give the same pixels on every device.
A later version may give a better arrangement, but options, exit statuses and
JSON fields keep their meaning.

# EXAMPLES

	pixsort photo.jpg sorted.png++
pixsort photo.jpg melted.png --radius 12:1 --reach 30++
pixsort photo.jpg glitch.png --streak columns++
pixsort in.mp4 out.mp4 --streak flow --unsorted 100..0++
pixsort photos --out-dir sorted --skip-existing++
pixsort photos --sheet sheet.html++
pixsort photos --sheet mosaic.jpg --target face.jpg --columns 60 --reuse 20

# OPTIONS

Options may stand anywhere before *--*. A value follows as the next argument or
after *=*, and the last one given counts. Where the value is one of a list of
words, the first is the default unless stated otherwise. A combination that has
no meaning is a usage error.

A length may be in per cent of the longer side, such as 2.5%, so that the same
options look the same at any size. That holds for *--radius*, *--reach*, *--block*,
*--break-random*, *--break-waves* and *--max-length*. It is rounded to the nearest
pixel, and is at least one unless it is 0%. The side is that of the grid that is
sorted: after *--shape* or *--columns*, and before *--scale*.

In a clip, a number may be a _ramp_ of up to 32 stops, such as 0..90 or
0.5:0.5..0:1. See *CLIPS*. In the name of an option's picture, {stem} stands for
each input's name without folder or extension, or for a file from a folder, its
path in the tree that is kept.

## Sorting

*--effort* normal|fast|best
	How many passes to make. Give only one of *--effort*, *--iters* and *--time*.

*--radius* _R_|_A_:_B_
	_R_ fixes the neighbourhood's radius, which gathers colours into blobs, and
	does not take *--effort*. _A_:_B_ shrinks it from _A_ to _B_, which preserves
	features much larger than _A_. From 1 to 65535, or in per cent, as in 2%:1.

*--iters* _N_
	Make _N_ passes at a fixed radius (default 1000), or spread that much work
	over a shrinking one. At most 1000000000. 0 copies the image, with no device.

*--time* _seconds_
	Measure the device on each image, and choose the *--iters* that fits.
	Start-up, measuring and files take extra time. The JSON and the PNG record
	the number, so that you can reproduce the result.

*--reach* _N_
	No pixel ends more than _N_ pixels from its start, along either axis. The
	start is its place after *--shape* or *--shuffle*.

*--space* lab|oklab|rgb
	The colour space in which likeness is measured. Samples are taken as sRGB.

*--edges* neutral|dark|wrap
	dark draws dark pixels to borders and holes. wrap joins opposite borders, so
	that the result tiles. With *--radius*, wrap first mixes the borders to hide
	the seam, unless there is a *--reach* or *--fade*.

*--kernel* disc|box
	The neighbourhood at a fixed radius. disc weighs a neighbour at distance d by
	1/(d²+1): exactly up to radius 3, rounded up to 6, and approximately beyond.
	box weighs a square evenly.

*--translucent* auto|keep|move
	Whether partly transparent pixels move. auto keeps them, to preserve soft
	edges, unless they outnumber the opaque ones. Kept pixels still count as
	neighbours. With *--unique* or *--reindex* the default is move.

*--seed* _N_
	Choose another arrangement, from 0 (the default) to 2⁶⁴-1. A full sort keeps
	its composition from a preview of 400 pixels to the print: the same colours lie in
	the same parts, though outlines shift. Rarely it comes out mirrored, as it may
	where a guide leaves a choice.

*--shuffle*
	Start from a uniformly random arrangement. With *--iters 0*, only shuffle.

## Directing the sort

These steer the full sort, and cannot be combined with *--radius* or *--target*.

*--guide* _file_
	Put the colours where _file_ has them. Its transparent parts ask for nothing.
	A guide of one colour is ignored, with a warning.

	For a table or a sheet, _file_ may be a _map_, such as one from UMAP or t-SNE: a
	.npy or CSV of two columns, with a row for each item, in order. Items go where
	the map has them, and near there to their like. One with no values counts as
	the map's middle. The options under *Tables* do not apply to the map, and it
	cannot be combined with *--reach*. If it has the table's labels, its rows are
	matched by those. A sheet's map may name the files, as *--features* may; if not,
	it has the order of the features, or else of the files.

*--layout* auto|linear:_deg_|bands:_deg_|radial|random
	Where dark and light go, in place of a guide. linear runs from dark to light
	at any angle: 0, the default, is left to right and 90 is top to bottom. A
	single row or column begins dark at 0 and 90, and light at 180 and 270.
	bands lays the picture's main axis of colour along the angle, usually darker end
	first. It suits hues that differ more than their lightness. radial has a dark
	centre. random gives each seed its own composition. linear and bands cannot be
	combined with *--edges wrap*.

*--reverse*
	Run a layout from light to dark, or sort streaks in falling order.

*--strength* 0..100
	How closely to follow a guide or layout; lower is smoother. The default, 50,
	keeps a sketch's shapes. 100 gives a soft likeness of a photograph. With a map,
	an item strays about a tenth of the side at 50, and a fiftieth at 100; 0
	ignores the map.

*--finish* smooth|clean
	smooth makes neighbours as alike as possible, which can leave faint pink and
	green patches. clean replaces those with fine grain, and looks frosted with
	*--fade* or a short *--reach*. It gathers up to four rare colours, each into a
	glow in a corner, unless a guide shows that colour, or there is a reach, a fade,
	wrapping or *--sequence*.

## Imitating a picture

*--target* _file_
	Arrange the pixels to look like _file_, whose transparency counts as black.
	*--radius*, *--kernel*, *--edges* and *--finish* do not apply.

*--dither*
	Mix pixels so that their average matches the target from a distance. This
	helps when the input has colours that the target lacks, as with *--allrgb*.
	A *--reach* under 4 leaves no room to mix.

*--proximity* 0..100
	Prefer short moves, so that the input shows through the target. The default
	is 0. At 50 its colours stay roughly in place, and at 100 its shapes show.

## Streaks

Each pixel lies on exactly one path. The threshold and the breaks, which all
combine, cut the paths into _segments_, and each segment gets a stable sort. A
pixel that may not move ends a segment. Streaks need no device, and do not take
the options that pace or direct the other sorts.

*--streak* rows|columns|_deg_|circles|rays|flow
	The paths. Lines run at any angle: 0 is left to right and 90 is top to
	bottom. circles run clockwise, rays outward, and flow along the picture's
	contours.

*--centre* _X_,_Y_
	The centre of circles or rays, as fractions of the width and height from the
	top left, from -1 to 2. The default is 0.5,0.5.

*--by* _key_|_file_
	The sort key. The default is luma, with Rec. 709's weights. lightness, hue and
	saturation are HSL's. red, green and blue are the channels; intensity is their
	sum, minimum the least, value the greatest, and chroma the greatest less the
	least. With _file_, whose name must have a dot or a slash, a pixel's key is that
	picture's grey at the place where the pixel starts.

*--threshold-by* _key_
	The key that the threshold tests, on a scale of 0 to 1. The default is
	lightness. Hue is 0 at red, 0.33 at green and 0.67 at blue. A colour with a
	chroma under 0.1 has no hue, so only the whole range takes it.

*--threshold* _A_:_B_|_A_%:_B_%
	Sort only pixels from _A_ to _B_ inclusive. The default is 0.25:0.8, and 0:1
	takes every pixel. If _A_ is above _B_, it takes those from _A_ up and from _B_
	down, which for hue wraps round through red. With %, they are percentiles of the
	visible pixels, masked or not. Equal pixels are taken or left together.

*--break-edges* _step_
	Break where lightness changes by at least _step_, of 1, between two pixels.
	0.08 suits a sharp photograph; a soft or large one needs less.

*--break-random* _N_
	Break at random, every _N_ pixels on average. The breaks depend only on the
	seed and the position along the paths, so they hold still in a clip, and turn
	or shift with the paths.

*--break-waves* _N_
	Break along wavy lines about _N_ pixels apart. Circles get sectors.

*--break-at* _file_
	Break where _file_ crosses middle grey, or with *--break-edges* at its edges.

*--max-length* _N_
	Cut longer segments into pieces of at most _N_ pixels, and about 0.6 _N_ on
	average. The cuts are staggered by the seed and the position.

*--unsorted* 0..100
	Leave this percentage of the segments unsorted. The default is 0.

## Masks, fades and shapes

*--mask* _file_
	Move only the pixels where _file_ is lighter than middle grey. Those under
	black or transparency stay, but still attract their neighbours.

*--invert-mask*
	Move only the other pixels.

*--fade* _file_
	Limit how far each pixel moves: black or transparent stays, and white is
	free. A grey _g_, from 0 to 1, allows _g_³ of the longer side, or of *--reach*
	if that is shorter. The darker of the greys at a move's two ends counts.
	With *--streak*, darker greys break more often. *--shuffle* is refused.

*--invert-fade*
	White stays, and black or transparent is free.

*--framing* crop|pad|stretch
	How a mask, fade, guide, target, or map of breaks or keys is scaled to an image
	of other proportions. pad shows all of it between two bars, in which a mask or
	fade repeats its edge, a guide asks for nothing, and a target or a map of keys
	has its edge's mean colour.

*--shape* _file_
	First pour the visible pixels into the opaque area of _file_, or its white
	area if it has no transparency. The two pixel counts must be equal. The output
	has the shape's size, and masks and the like are scaled to that.

*--fit*
	Scale the shape to hold exactly the input's pixels. Its outline is redrawn at
	middle grey, or at half the opacity of its ink. A rectangle keeps its corners
	and lacks only the end of its last row, or nothing if proportions within 2% hold
	the pixels exactly. So do most other shapes with only level and upright edges.

## Mosaics and contact sheets

Tiles are compared by colour, pattern and amount of detail. Only their mean colour
counts with a fixed *--radius*, *--edges dark*, a picture as *--guide*, *--layout*,
*--finish clean*, *--dither*, *--proximity*, *--fade*, *--streak* or *--sequence*.

*--block* _N_
	Move whole tiles of _N_ by _N_ pixels, cut from the top left. A ragged margin
	stays, as does any tile with a pixel that may not move. *--reach* and
	*--max-length* are rounded down to whole tiles, and other lengths up.

*--sheet* _file_
	Arrange thumbnails of all the inputs on this .png, .jpg, .webp or .html. The last
	is a page to zoom and search, where a click opens the original. An animation or
	a document shows its first frame. Lengths count cells, and spare cells are
	transparent. An unreadable input is reported and left out; the sheet is still
	written, with exit status 1. The features file, and an earlier run's sheet, list
	and recording, are skipped if a wildcard matches them.

*--cell* _N_|_W_x_H_
	The size of each thumbnail. Pictures are cropped to fill it, unless *--framing*
	says otherwise. The default is 128, or the largest at which neither the sheet nor
	all the pictures together pass 2²⁷ pixels.

*--gap* _N_
	Transparent pixels between the cells; the default is 0.

*--sheet-list* _file_
	Write each file's name, row and column to a .csv, a .tsv or *-*. A photomosaic has
	a line for each copy.

*--features* _file_
	Compare the pictures by the rows of this table, such as their embeddings.
	If a column holds the files' names, each file must have a row; folders,
	letter case and extensions may differ, and spare rows are ignored. Otherwise,
	or with *--label none*, there must be one row for each file, in order. The
	options under *Tables* apply, and those about colour do not.

*--reuse* _N_|even
	Make a photomosaic of the *--target*: a grid of its shape, with no empty cell, of
	up to 1048576 cells. Each picture is used at most _N_ times, and those that fit
	nowhere are left out. With even, the counts differ by at most one. No picture
	shares a side with itself, nor a corner unless there are only a few. Files that
	look the same are kept apart likewise, where they can be. A cut-out is laid on
	white. With no *--columns* there are about 3600 cells, but at most half of what _N_
	allows, and with even at least one for each picture. *--reach*, *--proximity* and
	*--dither* do not apply.

	*--iters 0* gives a rough draft, which is also where a recording starts. With
	*--shuffle*, that and *--motion sort* have the copies in a random order instead.

*--tint* 0..100
	Move each cell's mean colour this share of the way to the target's there. The
	default is 0. A picture keeps its contrast, but for what would pass black or white.

## Palettes and pixel art

*--allrgb* _bits_
	Use every colour of that depth once, in place of an input. From 3 to 24: 18
	gives 512×512, and 24 gives 4096×4096. With *--target*, the sides are the
	powers of two whose ratio is nearest the target's: 19 gives 512×1024 for an
	upright one. *--columns* sets the width instead.

*--unique*
	Take each distinct colour of the input once, as a palette. Colours that differ
	only in alpha are distinct. Without it, a picture written as a palette lists
	every visible pixel.

*--reindex*
	Sort an indexed picture's palette, into one ramp unless *--columns* is given,
	and write an indexed PNG that looks the same. Unused entries are kept, and a
	fully transparent one keeps its index.

*--columns* _N_
	The width of a palette's, table's or sheet's grid; 1 gives a ramp. The default
	is near square, or the picture's own width, or from one .gpl to another its
	Columns line.

*--scale* _N_
	Write each pixel as an _N_ by _N_ square, in frames too.

## Tables

Each row of a .npy or CSV is an _item_, and each of its numbers a _channel_. Tables
take *--mask*, *--shape* (always fitted), *--guide* and the options under *Sorting*,
except a fixed radius and those about colour.

A table of two channels keeps its axes: the first rises across the grid and the
second down it, whatever their units. Points that evenly fill a turned rectangle,
as a lattice does, are first turned straight. This needs a full sort, with no
*--reach* or wrapped edges, on more than one row and column.

An ordered table never comes back rougher, by the metric and scaling that were asked
for. If its sort is rougher, any outliers go back to their cells. If it still is, the
input is kept, and that comes before keeping the axes: two channels are then only
mirrored toward theirs, where the empty and masked cells allow. *--shuffle* starts
afresh. A guide and a radius that ends above 1 ask for something other than
smoothness, so their results stand. So does one that mends an input's seams under
*--edges wrap*.

If a mask holds only a few items, up to the square root of the count that move, like
items gather round each. This needs a full sort, with no *--reach*, guide or axes to
keep.

*--metric* euclidean|cosine
	How likeness is measured. cosine suits most embeddings.

*--scale-columns* none|standard|range
	For columns in mixed units: give each a mean of 0 and a variance of 1, or a
	range of 0 to 1, before the metric applies. Without this option, a warning
	names any few columns that hold nearly all the variance.

*--channels* _columns_
	Sort by these comma-separated columns: headings in either case, numbers from
	1, ranges such as 2-5 or a:d, or prefixes such as 'emb\*'. A minus leaves one
	out. A list that starts with a minus starts from the default, which is every
	numeric column but IDs and counters.

*--label* _heading_|_N_|none
	The CSV column that names the items. The default is the first column of text,
	else of IDs, else a counter; a heading such as name or file is preferred. With
	none, IDs and counters are channels too.

*--header* auto|yes|no
	Whether a CSV's first row holds headings. auto looks for text above the
	numbers, and refuses a row that could be either.

*--missing* auto|none|_number_
	The number that marks a missing value. auto looks for a repeated far-off one,
	such as -9999.

*--flatten*
	Read an array of (_N_, _H_, _W_) as _N_ items, not as a grid of _N_ by _H_.

## Animating

*--animate* _path_
	Record the way to the result, which recording does not change. _path_ is:

	- _name_.mp4, .mov, .mkv or .webm, for a video;
	- _name_.gif, .webp or .apng, for an animation that loops;
	- _name_.y4m, a FIFO or *-*, for Y4M video;
	- a .png name with one %d or %04d, for PNGs numbered from 0 (%% is a %).

	{stem} stands for the input's name, as above, and is required in a batch.
	Missing folders are made. The still output may be left out.

*--motion* sort|travel
	With sort, every frame has each pixel once. The picture melts into the result,
	and tiles of over 4 pixels take their places a few at a time. With a fixed
	*--radius*, *--reach*, *--fade* or *--streak*, the frames show the sort's own
	passes, spaced by how much they change, which takes sorting twice.

	travel glides each pixel or tile from its place in the input to its place in
	the result, behind any that may not move. The frames between have only the
	picture's colours, but not each pixel once. With *--shape*, the input starts
	centred on the shape's canvas, shrunk if need be. Streaks slide along their own
	paths, unless there is a *--shuffle* or a *--shape*.

*--frames* _N_
	The total count of frames, including holds and the way back, from 2 to
	1000000; the default is 60. In a clip, this and the last three options below
	pace the ramps.

*--fps* _N_
	Frames a second, from 1 to 1000; the default is 30. A video that is sorted
	keeps its own timing.

*--ease* linear|smooth|in|out
	The pace: even, slow at both ends, slow at the start, or slow at the result.
	The default for travel is smooth.

*--hold* _N_
	Show the start and the result for _N_ more frames each; the default is 0.

*--bounce*
	Return the same way, for a seamless loop. Frames that show passes are then kept
	in a temporary file, at 4 bytes a pixel each.

## Recipes

Each PNG, sheet or clip that pixsort writes, but for Y4M, holds its _recipe_: the
version, and the options that bear on the picture. If the input had a recipe, those
_steps_ come first, up to 16 in all.

*--recipe* _file_
	Take the input through the steps that made _file_. With no files, print them as
	a command instead. If the input has been through the first steps already, they
	are passed over. An input takes the place of a recorded *--allrgb*.

	A flag beside it overrides the option in each step that has it, or else joins
	the last step in which it has a meaning. *--no-*_option_ drops one, such as
	*--no-reverse*. Recorded options that thereby lose their meaning are left out,
	with a notice.

	A recipe has only a hash of a mask, guide or the like. Give that option again,
	once for each different picture, in order. A warning says if it is not the same.
	*--allrgb*, *--sheet* and *--sequence* count only if given again too: a recipe
	never decides which files are read or written. *--animate*, the JSON and the
	warning that nothing moved are about the last step.

## Batches and scripts

*--out-dir* _dir_
	Make _dir_, and sort each file to _dir_/_stem_.png; clips, palettes and tables
	keep their format. Each result equals a single run's. A bad file fails alone,
	but an error that would fail every file ends the batch. In a mixed batch,
	*--columns* applies to the palettes and *--scale* to the pictures.

*--files-from* _list_
	Take more inputs from this file, or from stdin if it is *-*. It needs *--sheet*,
	*--out-dir* or *--sequence*. See *FOLDERS*.

*--sequence*
	Treat the inputs, in order, as the frames of a clip, and start each from the
	previous result to avoid flicker. With *--radius*, *--reach*, *--fade*,
	*--target* or *--streak*, each frame is sorted alone with the same seed, though
	flow keeps its strokes where the picture is still. It does not take
	*--time*, *--animate* or palettes.

	The frames are files, PNGs back to back in a pipe, or those of one video.
	Results go to *--out-dir*, where frames with no names count from 000001.png, or
	to the last argument: a clip's name, or *-* or a pipe for PNGs back to back. A
	bad frame, or one of another size, ends the clip; earlier PNGs are kept.

*--skip-existing*
	Skip a file whose output exists and is not empty. With *--sequence*, repeat
	the whole command to resume a clip with the same result; an existing frame
	made from other pictures or options is an error.

*--force*
	Replace any existing output, even a file that the sort reads. See *FILES*.

*--save-every* _seconds_
	Keep _stem_.partial.png up to date beside the output, and remove it on success.
	If that file is an input or may not be replaced, the name is
	_stem_.partial.partial.png. A sort does not resume from it.

*--json*
	Print one line on stdout for each image, once it is written. See *JSON*.

*-q*, *--quiet*
	Show no progress bar, closing line or notices. The first two appear only on a
	terminal.

*-v*, *--verbose*
	Show the device and why it was chosen, the kernels' build options and the sort's
	plan on stderr.

## Devices

These change the speed, never the result.

*--device* gpu|cpu|builtin|opencl|_index_
	builtin is pixsort's own code for the CPU, which needs no OpenCL. cpu means that
	too, or OpenCL's CPU in a build that lacks it. opencl is OpenCL's best device: a
	GPU, else a CPU. gpu fails, and says why, if there is none. An OpenCL device
	that is too old, cannot build the kernels or fails a known-answer check is
	skipped with a notice.

	The default is whichever should finish first: the built-in device, unless a GPU
	would save more than the 0.25 seconds that its driver takes to start. That is
	estimated from the size, the options and the count of threads, over the whole of
	a batch or a clip. A sort that the GPU has no room for goes to the built-in
	device, with a notice.

*--threads* _n_
	Keep at most _n_ cores busy. The default, 0, is all that the process may use,
	up to 64. With fewer, a batch does not read or write one file while it sorts
	another. An OpenCL runtime chooses its own count of threads.

*--list-devices*
	List each device with its index, kind, name, platform and memory. The built-in
	device is the last.

The next three are for OpenCL. Any value other than auto and general rules out the
built-in device: *--device* cpu then means OpenCL's CPU, and builtin is refused.

*--subgroups* auto|emulated|khr|ptx|off
	How a subgroup's lanes share pixels: through local memory, the Khronos
	extensions, NVIDIA's instructions, or not at all. auto is ptx on NVIDIA's
	driver and off elsewhere. Naming one that the device lacks is an error.

*--tile* auto|off|8|16|32
	Dispatch work-groups in columns of this width, for cache reuse. auto is off,
	as no tested device gains from it.

*--build* auto|sized|general
	sized compiles the width and height into the kernels, which gains a few per
	cent at most and takes seconds for each new size. auto is general.

## Other

*--web*
	Open the web app, which has a live preview, in the default browser. It is one
	file, _pixsort.html_, in _share/doc/pixsort_ or beside the program. It makes no
	network request.

*--verify*
	Exit 0 if two files hold the same visible pixels, whatever their sizes and
	encodings; otherwise exit 1 and say how they differ. With *--unique* they need
	only the same set of colours. With *--reindex* they must match pixel by pixel.
	A clip is held to a clip frame by frame, and to a still in each frame.

*-h*, *--help*
	*-h* shows examples, and *--help* lists every option as well.

*--version*
	Show the version.

# FOLDERS

With *--sheet*, *--out-dir* or *--sequence*, a folder stands for the pictures in
it and in its sub-folders. Their order is the same on every system and in every
locale: folder by folder, with numbers by their values, so that IMG\_9 precedes
IMG\_10. Letter case and accents only settle ties.

A file's first bytes tell whether it is a picture. Sidecars, hidden files and
folders, camera raws, videos, palettes, tables, text, unsupported formats, pipes,
broken links and unreadable folders are passed over. One notice counts them by
kind, and *--verbose* names each. A kind that shows only once it is read, such as a
batch's TIFF of several pages, gets a notice of its own. A file that is named as a
picture and is empty, cut short or of no known kind is damaged, which gives exit
status 1. If there is no picture at all, the status is 2. A file that is named on
the command line is never passed over for its kind.

Links are followed, except those that lead to a folder above. A picture is taken
once, under its own name rather than a link's; with *--sequence*, a link repeats
a frame. What an earlier run of the same command wrote is neither taken nor counted,
so the outputs may lie in the folder. A sheet also passes over pixsort's other sheets.

A batch keeps the tree below the deepest folder that holds all the named folders.
A named file goes to the top, and beside one a folder keeps its own name. A listed
file keeps its path as it is written, less any drive, leading slash or "..". Files
that differ only in extension or case keep their extensions in the names of their
outputs, such as a.jpg.png and a.heic.png. So does a file whose result would replace
an original. It passes over the results of an earlier batch, of the same
originals, that lie in a sub-folder; to sort those, name that folder.

A list has a name on each line, or names that end in zero bytes, as find -print0
writes them. It is UTF-8, or UTF-16 with a byte order mark, of up to 128 MiB; in
cmd, run chcp 65001 before dir /b. Blank lines, spaces at a name's ends and double
quotes round it are ignored. Names are relative to the current folder. They come
after the other inputs, in the list's order, and are passed over as a folder's files
are, except that a batch sorts listed videos, palettes and tables, and that a missing
file is a failure. Listed folders are entered, unless the list has a folder and then
a file in it, as those of find do.

# CLIPS

An input that is a video, an animation or numbered pictures, such as
frames/%04d.jpg, is sorted as with *--sequence*. So is a still, *--frames* times,
if an option has a ramp or a picture that is a clip. The output is any of the
names that *--animate* takes. Sound, timing and colours are kept. Of the formats,
only .mkv, .apng and numbered PNGs keep every pixel. Video and GIF need
*ffmpeg*(1), 5.1 or later.

These options take a ramp: *--streak*, *--centre*, *--threshold*, *--break-edges*,
*--break-random*, *--break-waves*, *--max-length*, *--unsorted*, *--layout*
(linear:0..90), *--strength*, *--proximity*, *--radius*, *--reach*, *--iters*,
*--block* and *--seed*. Its stops are evenly spaced over the clip, or over its
first *--frames*. They share one unit, though 0 goes with per cent, and a
threshold's ends may not cross. Each new seed is a cut. A ramp of *--iters* melts a
full sort out of the picture, so it ends in another layout than the plain value
gives, and a rougher one.

_docs/video.md_ has the codecs, and how a mask keeps step with the input.
_docs/editors.md_ describes the frei0r filter for video editors.

# FILES

pixsort reads PNG, JPEG, WebP, TIFF, GIF and BMP pictures, and with libheif HEIC and
AVIF. It writes PNG, and a sheet also as JPEG, WebP or HTML. It reads and writes
palettes (.hex, .txt, .gpl, .pal, .act, .aco, .ase) and tables (.npy, .csv, .tsv).
A file named *-* is stdin or stdout. Image data never goes to a terminal, or to
stdout together with *--json*.

A picture's output may be named .npy. It then gets the _order_ of the pixels: an
array of the result's size, with each pixel's index in the input.

An output appears whole or not at all. Without *--force*, an existing file is
replaced only if pixsort wrote it or nothing in it would be lost. _docs/formats.md_
has the exact rule, and the limits of each format.

# JSON

Each line is one object, in the order of the inputs. Later versions may add
fields. In a file name, a byte that is not UTF-8 appears as U+FFFD.

*input*, *output*
	The paths. *input* is null for *--allrgb* and *--sheet*, and *output* if there
	is only a recording.

*frame*
	In a clip, which has a line for each frame, the frame's number, from 1.

*width*, *height*
	The size that was sorted, before *--scale*. With *--reindex*, the picture's.

*columns*, *rows*
	With *--block* or *--sheet*, the count of tiles each way.

*files*, *used*, *left_out*
	For a sheet, the counts of files that were read, of those among them that it
	shows, and of unreadable ones. Each of the last also gets a failure's line, in no
	fixed order.

*passed_over*
	How many files, and folders that were not entered, the run passed over. A sheet
	has it, as does each line of a batch with a folder or a list, even a failure's. In a
	batch it leaves out those that get a line of their own.

*items*, *channels*, *missing*, *empty_rows*
	For a table or *--features*, the counts of items, channels, missing values and
	wholly empty rows. The next three entries go with these.

*label_column*
	The column of labels or file names, or null. A column is given by its heading,
	or else its number from 1.

*columns_left_out*, *wide_columns*
	Lists of the columns that were not read, and of those that hold nearly all
	the variance. The second is empty with *--scale-columns*.

*missing_marks*
	A list of the numbers that stood for a missing value.

*device*
	Its name, or null if none was needed. The built-in device's starts with
	"built-in".

*seed*, *iters*
	*iters* is what was given or what *--time* chose, else null.

*passes*, *swaps*
	The work done. Streaks count 1000 passes, and a swap for each pixel that moved.

*distance_before*, *distance_after*
	The mean distance between visible neighbours, in the units of *--space* (Oklab
	times 100). For a table or *--features* it is after *--scale-columns* and by
	*--metric*, where the cosine's distance is 1 less the cosine.

*sort_seconds*
	The time of the passes and of the split that assigns pixels to blocks, at any
	size; for a table, also of projecting its numbers. It leaves out compiling,
	converting colours, preparing a target, copying the image to and from the
	device, and frames and partials. *--time* is a budget for the same work.

*total_seconds*
	The time from starting a file to having written it. In a batch these overlap.

A failed file has only *input* and *error*. An interrupted one has *input*,
*error* ("interrupted") and *partial* (a path, or null). A skipped one has
*input*, *output* and *skipped* (true). If it was passed over once it was read,
*output* is null and *reason* says why.

# SIGNALS

SIGINT, SIGTERM or SIGHUP stops the sort. If it has begun, and the output is a
regular file, pixsort saves _stem_.partial.png, or for a table the output's
extension. A recording ends as a valid shorter one, but of a clip that goes to
one file nothing is saved. pixsort then dies of the signal, so that a shell's loop
stops too. A second signal stops it at once.

# EXIT STATUS

*0*
	Success.

*1*
	A job failed, or *--verify* found a difference. An existing output is left as
	it was, even if only its *--json* line failed. *--sheet* has the one exception.

*2*
	Bad usage, or an output that may not be replaced. In a batch, such an output
	is a failed job.

*129*, *130*, *143*
	SIGHUP, SIGINT or SIGTERM, as a shell reports them. On Windows these are
	exit statuses.

# ENVIRONMENT

*TMPDIR*
	The folder for the temporary file of *--bounce*. The default is /var/tmp.
	Windows uses *TMP*.

*PIXSORT_CPU*
	With _baseline_, the built-in device leaves AVX2 unused.

*XDG_CACHE_HOME*, *POCL_CACHE_DIR*, *RUSTICL_ENABLE*
	The user's cache, PoCL's cache of kernels, and Mesa's OpenCL drivers. See
	_docs/installing.md_.

# SEE ALSO

*clinfo*(1), *ffmpeg*(1), *parallel*(1)

_docs/guide.md_ shows each effect with its picture. The manual is installed in
_prefix_/share/doc/pixsort.
