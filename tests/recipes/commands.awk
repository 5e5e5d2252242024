# Prints the commands of a page, one a line. An indented line goes on from the one before.
/^```/ { inside = !inside }
!/^ / && command { print command; command = "" }
inside && !/^```/ { sub(/^ +/, " "); sub(/\\$/, ""); command = command $0 }
