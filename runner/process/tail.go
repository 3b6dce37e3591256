package process

import (
	"io"
	"os"
	"regexp"
	"strings"
)

const (
	tailBytes      = 1500
	searchedBytes  = 64 << 10
	shortestSecret = 6
)

// Describe explains a failure: how the command ended, then the last of what it
// printed to each of the given files. The text goes into events, which others
// read, so this process's environment is struck out of it.
func Describe(failure string, outputs ...string) string {
	failure = redact(failure)
	for _, path := range outputs {
		if text := tail(path); text != "" {
			failure += "\n" + text
		}
	}
	return strings.ToValidUTF8(failure, "\uFFFD")
}

var secretName = regexp.MustCompile(`(?i)token|secret|passw|pass$|key|credential|auth|cookie|_url$|proxy|dsn`)

// redact hides every assignment, as a dump of the environment shows them, and
// anywhere the values of variables whose names suggest a secret.
func redact(text string) string {
	for _, assignment := range os.Environ() {
		name, value, _ := strings.Cut(assignment, "=")
		if len(value) >= shortestSecret && strings.Contains(text, value) {
			text = strings.ReplaceAll(text, assignment, name+"=[hidden]")
			if secretName.MatchString(name) {
				text = strings.ReplaceAll(text, value, "[hidden]")
			}
		}
	}
	return text
}

func tail(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer closeAll([]*os.File{file})
	_, _ = file.Seek(-searchedBytes, io.SeekEnd) // this fails if the file is shorter
	data, _ := io.ReadAll(file)                  // any part of it is better than none
	// It is redacted before it is cut, as half a secret would not be recognised.
	text := redact(strings.TrimSpace(string(data)))
	if len(text) > tailBytes {
		text = "..." + text[len(text)-tailBytes:]
	}
	return text
}
