package store

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/flocktop/flocktop/internal/files"
)

// Cache holds values that spare the next run some work. Each file is one line
// with a checksum and the build that wrote it, then the packed value.
type Cache struct {
	folder string
	build  string
	sums   map[string]string // of what is on disk, to skip needless writes
	listed map[string]bool   // the files that are known to be there
}

// NewCache returns the cache in a folder. What another build wrote is ignored,
// as it may have read or priced the same lines differently.
func NewCache(folder, build string) *Cache {
	return &Cache{folder: folder, build: build, sums: map[string]string{}}
}

// Build names the running executable's exact build.
func Build() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%x-%x", info.Size(), info.ModTime().UnixNano())
}

// Load fills the value that into points to, if it was saved. It returns an
// error only for a file that is unreadable or damaged.
func (c *Cache) Load(name string, into any) error {
	delete(c.sums, name) // unless the file proves sound, the next Save must write
	if c.absent(name) {
		empty, err := pack(into)
		c.sums[name] = checksum(empty) // a value that stays so needs no file
		return err
	}
	path := filepath.Join(c.folder, name)
	data, err := files.Read(path)
	if files.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	header, body, _ := bytes.Cut(data, []byte("\n"))
	sum, build, _ := bytes.Cut(header, []byte(" "))
	switch {
	case string(sum) != checksum(body):
		return fmt.Errorf("%s was damaged, and is being rebuilt", path)
	case string(build) != c.build:
		return nil
	}
	if err := unpack(body, into); err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	c.sums[name] = string(sum)
	return nil
}

// absent spares an agent that is not installed a failed open: one listing serves them all.
func (c *Cache) absent(name string) bool {
	if c.listed == nil {
		entries, err := os.ReadDir(c.folder)
		if err != nil && !files.Missing(err) {
			return false
		}
		c.listed = map[string]bool{}
		for _, entry := range entries {
			c.listed[entry.Name()] = true
		}
	}
	return !c.listed[name]
}

// Save stores what value points to, unless the same is stored already.
func (c *Cache) Save(name string, value any) error {
	body, err := pack(value)
	if err != nil {
		return err
	}
	sum := checksum(body)
	if c.sums[name] == sum {
		return nil
	}
	if err := replace(filepath.Join(c.folder, name), append([]byte(sum+" "+c.build+"\n"), body...), false); err != nil {
		return err
	}
	if c.sums[name] = sum; c.listed != nil {
		c.listed[name] = true
	}
	return nil
}

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }
