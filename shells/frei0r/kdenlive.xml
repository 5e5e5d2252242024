<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE kpartgui>
<!-- Kdenlive's controls. A default is the filter's own value; min and max are that times factor. -->
<effect LC_NUMERIC="C" tag="frei0r.pixsort" id="frei0r.pixsort">
    <name>Pixel Sort (pixsort)</name>
    <description>Sorts the pixels into streaks, or into smooth fields of colour</description>
    <author>The pixsort authors</author>
    <parameter type="animated" name="amount" default="1" min="0" max="100" factor="100" suffix="%">
        <name>Amount</name>
        <comment>Keyframe this from 0 to build the effect up.</comment>
    </parameter>
    <parameter type="list" name="style" default="lines" paramlist="lines;circles;rays;flow;melt;smooth;linear;bands;radial">
        <paramlistdisplay>Streaks: lines,Streaks: circles,Streaks: rays,Streaks: flow,Melt,Smooth field,Smooth: linear,Smooth: bands,Smooth: radial</paramlistdisplay>
        <name>Style</name>
        <comment>Streaks are quick. The other styles take seconds a frame.</comment>
    </parameter>
    <parameter type="animated" name="size" default="0.25" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Size</name>
        <comment>The longest streak, as a share of the picture, or how far a melt goes.</comment>
    </parameter>
    <parameter type="animated" name="angle" default="0.25" min="-360" max="360" factor="360" decimals="1" suffix="°">
        <name>Angle</name>
        <comment>Of lines, linear and bands. 0 is rightward and 90 downward.</comment>
    </parameter>
    <parameter type="animated" name="low" default="0.15" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Low threshold</name>
        <comment>Streaks leave darker pixels alone.</comment>
    </parameter>
    <parameter type="animated" name="high" default="0.9" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>High threshold</name>
        <comment>Streaks leave lighter pixels alone.</comment>
    </parameter>
    <parameter type="bool" name="reverse" default="0">
        <name>Reverse</name>
        <comment>Go from light to dark.</comment>
    </parameter>
    <parameter type="list" name="by" default="luma" paramlist="luma;lightness;hue;saturation;red;green;blue;intensity;minimum;value;chroma">
        <paramlistdisplay>Luma,Lightness,Hue,Saturation,Red,Green,Blue,Intensity,Minimum,Value,Chroma</paramlistdisplay>
        <name>Sort by</name>
        <comment>What rises along a streak.</comment>
    </parameter>
    <parameter type="animated" name="break_edges" default="0" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Break at edges</name>
        <comment>Streaks end at such a jump in lightness. Try 8%; 0 is never.</comment>
    </parameter>
    <parameter type="animated" name="centre_x" default="0.5" min="-100" max="200" factor="100" decimals="1" suffix="%">
        <name>Centre X</name>
        <comment>Of circles and rays, from the left.</comment>
    </parameter>
    <parameter type="animated" name="centre_y" default="0.5" min="-100" max="200" factor="100" decimals="1" suffix="%">
        <name>Centre Y</name>
        <comment>Of circles and rays, from the top.</comment>
    </parameter>
    <parameter type="animated" name="seed" default="0" min="0" max="1000" factor="1000">
        <name>Seed</name>
        <comment>Each number is another arrangement.</comment>
    </parameter>
</effect>
