// Shotcut's controls. It never sets MLT's "threads", which would sort strips of a frame apart.
import QtQuick 2.12
import QtQuick.Controls 2.12
import QtQuick.Layouts 1.12
import Shotcut.Controls 1.0 as Shotcut

Shotcut.KeyframableFilter {
    id: panel

    readonly property var choices: [
        {name: "style", usual: "lines", words: "lines;circles;rays;flow;melt;smooth;linear;bands;radial", label: "Style"},
        {name: "by", usual: "luma", words: "luma;lightness;hue;saturation;red;green;blue;intensity;minimum;value;chroma", label: "Sort by"}
    ]
    // A slider runs from `least` to `most`, and shows the filter's value times `factor`.
    readonly property var numbers: [
        {name: "amount", usual: 1, least: 0, most: 100, factor: 100, unit: " %", label: "Amount"},
        {name: "size", usual: 0.25, least: 0, most: 100, factor: 100, unit: " %", label: "Size"},
        {name: "angle", usual: 0.25, least: -360, most: 360, factor: 360, unit: "°", label: "Angle"},
        {name: "low", usual: 0.15, least: 0, most: 100, factor: 100, unit: " %", label: "Low threshold"},
        {name: "high", usual: 0.9, least: 0, most: 100, factor: 100, unit: " %", label: "High threshold"},
        {name: "break_edges", usual: 0, least: 0, most: 100, factor: 100, unit: " %", label: "Break at edges"},
        {name: "centre_x", usual: 0.5, least: -100, most: 200, factor: 100, unit: " %", label: "Centre X"},
        {name: "centre_y", usual: 0.5, least: -100, most: 200, factor: 100, unit: " %", label: "Centre Y"},
        {name: "seed", usual: 0, least: 0, most: 1000, factor: 1000, unit: "", label: "Seed"}
    ]
    readonly property var switches: [
        {name: "reverse", usual: 0, label: "Reverse"}
    ]
    readonly property var all: choices.concat(numbers, switches)
    readonly property int labelWidth: 110

    // Each control reads its value from the filter.
    signal reading()
    // Each number writes its simple keyframes again.
    signal retiming()

    // Simple keyframes bring the effect in from nothing, and leave the rest still.
    function valuesAtRest() {
        return numbers.map(each => each.name === "amount" ? 0 : each.usual);
    }

    function read() {
        blockUpdate = true;
        reading();
        blockUpdate = false;
    }

    function retime() {
        read();
        retiming();
    }

    width: 350
    height: rows.implicitHeight + 16
    keyframableParameters: numbers.map(each => each.name)
    startValues: valuesAtRest()
    middleValues: numbers.map(each => each.usual)
    endValues: valuesAtRest()
    Component.onCompleted: {
        if (filter.isNew) {
            all.forEach(each => filter.set(each.name, each.usual));
            filter.savePreset(preset.parameters);
        }
        read();
    }

    ColumnLayout {
        id: rows

        x: 8
        y: 8
        width: parent.width - 16

        RowLayout {
            Label {
                text: "Preset"
                Layout.preferredWidth: labelWidth
            }

            Shotcut.Preset {
                id: preset

                parameters: all.map(each => each.name)
                onBeforePresetLoaded: resetSimpleKeyframes()
                onPresetSelected: {
                    read();
                    initializeSimpleKeyframes();
                }
            }
        }

        Repeater {
            model: choices

            RowLayout {
                Label {
                    text: modelData.label
                    Layout.preferredWidth: labelWidth
                }

                Shotcut.ComboBox {
                    id: menu

                    model: modelData.words.split(";")
                    onActivated: filter.set(modelData.name, currentText)
                }

                Connections {
                    function onReading() {
                        menu.currentIndex = modelData.words.split(";").indexOf(filter.get(modelData.name) || modelData.usual);
                    }

                    target: panel
                }
            }
        }

        Repeater {
            model: numbers

            RowLayout {
                Label {
                    text: modelData.label
                    Layout.preferredWidth: labelWidth
                }

                Shotcut.SliderSpinner {
                    id: slider

                    minimumValue: modelData.least
                    maximumValue: modelData.most
                    decimals: modelData.unit ? 1 : 0
                    suffix: modelData.unit
                    onValueChanged: updateFilter(modelData.name, value / modelData.factor, keyed, getPosition())
                }

                Shotcut.UndoButton {
                    onClicked: slider.value = modelData.usual * modelData.factor
                }

                Shotcut.KeyframesButton {
                    id: keyed

                    onToggled: toggleKeyframes(checked, modelData.name, slider.value / modelData.factor)
                }

                Connections {
                    function onReading() {
                        const isSimple = filter.animateIn > 0 || filter.animateOut > 0;
                        slider.value = filter.getDouble(modelData.name, getPosition()) * modelData.factor;
                        slider.enabled = isSimpleKeyframesActive();
                        keyed.checked = !isSimple && filter.keyframeCount(modelData.name) > 0;
                    }

                    function onRetiming() {
                        if (modelData.name !== "amount" && filter.keyframeCount(modelData.name) <= 0)
                            startValues[index] = endValues[index] = middleValues[index];
                        updateFilter(modelData.name, slider.value / modelData.factor, keyed, null);
                    }

                    target: panel
                }
            }
        }

        Repeater {
            model: switches

            CheckBox {
                id: box

                text: modelData.label
                Layout.leftMargin: labelWidth
                onClicked: filter.set(modelData.name, checked ? 1 : 0)

                Connections {
                    function onReading() {
                        box.checked = filter.getDouble(modelData.name) >= 0.5;
                    }

                    target: panel
                }
            }
        }
    }

    Connections {
        function onChanged() { read(); }
        function onPropertyChanged() { read(); }
        function onInChanged() { retime(); }
        function onOutChanged() { retime(); }
        function onAnimateInChanged() { retime(); }
        function onAnimateOutChanged() { retime(); }

        target: filter
    }

    Connections {
        function onPositionChanged() { read(); }

        target: producer
    }
}
