package process

import (
	"io"
	"os"
	"strings"
)

const tailBytes = 1500

// Describe explains a failure: how the command ended, then the last of what it
// printed to each of the given files.
func Describe(failure string, outputs ...string) string {
	for _, path := range outputs {
		if text := tail(path); text != "" {
			failure += "\n" + text
		}
	}
	return strings.ToValidUTF8(failure, "\uFFFD")
}

func tail(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer closeAll([]*os.File{file})
	prefix := "..."
	if _, err := file.Seek(-tailBytes, io.SeekEnd); err != nil {
		prefix = "" // the file is shorter than that
	}
	text, _ := io.ReadAll(file) // any part of it is better than none
	return prefix + strings.TrimSpace(string(text))
}
