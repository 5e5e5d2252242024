// What Shotcut needs to list the filter, and the curves of its Keyframes panel.
import QtQuick 2.12
import org.shotcut.qml 1.0

Metadata {
    type: Metadata.Filter
    name: "Pixel Sort (pixsort)"
    mlt_service: "frei0r.pixsort"
    qml: "ui.qml"

    keyframes {
        allowAnimateIn: true
        allowAnimateOut: true
        simpleProperties: ["amount", "size", "angle", "low", "high", "break_edges", "centre_x", "centre_y", "seed"]
        parameters: [
            Parameter { name: "Amount"; property: "amount"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Size"; property: "size"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Angle"; property: "angle"; isCurve: true; minimum: -1; maximum: 1 },
            Parameter { name: "Low threshold"; property: "low"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "High threshold"; property: "high"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Break at edges"; property: "break_edges"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Centre X"; property: "centre_x"; isCurve: true; minimum: -1; maximum: 2 },
            Parameter { name: "Centre Y"; property: "centre_y"; isCurve: true; minimum: -1; maximum: 2 },
            Parameter { name: "Seed"; property: "seed"; isCurve: true; minimum: 0; maximum: 1 }
        ]
    }
}
