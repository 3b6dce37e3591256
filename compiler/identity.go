package compiler

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"hone/runner/workspace"
)

// maxInspectedBytes bounds the memory that identifying one file takes. A
// larger file is identified by its bytes alone.
const maxInspectedBytes = 256 << 20

// identity returns a hash that builds share when they behave the same. Their
// bytes need not be equal: compilers record the folder they ran in, and with
// -g their own flags. With sized, the files' sizes must be equal too.
func identity(dir string, tree workspace.Tree, sized bool) (string, error) {
	var parts []string
	for _, entry := range tree {
		content := entry.Hash
		if entry.Hash != "" && entry.Size <= maxInspectedBytes {
			data, err := os.ReadFile(filepath.Join(dir, string(entry.Path)))
			if err != nil {
				return "", err
			}
			content = contentIdentity(data, []byte(dir))
		}
		if sized {
			content += fmt.Sprint(entry.Size)
		}
		parts = append(parts, string(entry.Path), string(entry.Link), fmt.Sprint(entry.Executable), content)
	}
	return workspace.Hash(parts...), nil
}

func contentIdentity(data, dir []byte) string {
	digest := sha256.New()
	add := func(content []byte) {
		for piece := range bytes.SplitSeq(content, dir) {
			_, _ = fmt.Fprintf(digest, "%d:", len(piece)) // a hash takes any write
			digest.Write(piece)
		}
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil || len(file.Sections) == 0 {
		add(data)
		return string(digest.Sum(nil))
	}
	add(fmt.Append(nil, file.FileHeader))
	for _, segment := range file.Progs {
		add(fmt.Append(nil, segment.Type, segment.Flags, segment.Vaddr, segment.Memsz, segment.Align))
	}
	// A payload may follow the section table, as in a self-extracting program.
	end := uint64(0)
	for _, section := range file.Sections {
		if section.Type != elf.SHT_NOBITS {
			end = max(end, section.Offset+section.FileSize)
		}
		if onlyDescribes(section, file.Type) {
			continue
		}
		add(fmt.Append(nil, section.Name, section.Addr, section.Size))
		if stop := section.Offset + section.FileSize; section.Type != elf.SHT_NOBITS && section.Offset <= stop && stop <= uint64(len(data)) {
			add(data[section.Offset:stop])
		}
	}
	const sectionHeaderBytes, alignment = 64, 8
	if end < uint64(len(data)) && uint64(len(data))-end > uint64(len(file.Sections))*sectionHeaderBytes+alignment {
		add(data[end:])
	}
	return string(digest.Sum(nil))
}

// onlyDescribes reports whether a section has no effect on what the file does.
func onlyDescribes(section *elf.Section, kind elf.Type) bool {
	for _, prefix := range []string{".debug", ".zdebug", ".rela.debug", ".rel.debug", ".gnu_debuglink", ".note.gnu.build-id", ".note.go.buildid", ".comment", ".shstrtab"} {
		if strings.HasPrefix(section.Name, prefix) {
			return true
		}
	}
	// A linked file's symbol table names the linker's temporary files.
	return kind != elf.ET_REL && (section.Name == ".symtab" || section.Name == ".strtab")
}
