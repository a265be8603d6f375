package faults_test

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// disk is a folder of a site that can run out of room. It is a small file system
// where one can be mounted; elsewhere, a limit on the size of files stands in.
type disk struct {
	*site
	folder  string
	mounted bool
	// complaint is what the system says when it is full.
	complaint string
}

func (s *site) newDisk(folder string) *disk {
	s.must(os.MkdirAll(s.path(folder), 0o777))
	if err := syscall.Mount("tmpfs", s.path(folder), "tmpfs", 0, "size=16m"); err != nil {
		s.Log("limiting the size of files, since no file system can be mounted:", err)
		return &disk{s, folder, false, syscall.EFBIG.Error()}
	}
	s.Cleanup(func() { s.must(syscall.Unmount(s.path(folder), syscall.MNT_DETACH)) })
	return &disk{s, folder, true, syscall.ENOSPC.Error()}
}

// fill leaves so many bytes free.
func (d *disk) fill(room int64) {
	if !d.mounted {
		d.fileLimit = &room
		return
	}
	filler, err := os.Create(d.path(d.folder + "/filler"))
	d.must(err)
	defer filler.Close()
	written, err := filler.Write(make([]byte, 17<<20))
	if !errors.Is(err, syscall.ENOSPC) {
		d.Fatalf("the disk is not full: %v", err)
	}
	d.must(filler.Truncate(int64(written) - room))
}

func (d *disk) makeRoom() {
	d.fileLimit = nil
	d.must(os.RemoveAll(d.path(d.folder + "/filler")))
}

func TestAFullSpillFolderCostsOnlyWhatHadToSpill(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addKeys(10)
	d := s.newDisk("spill")
	d.fill(512 << 10)
	check := append(slices.Clip(checkKeys), "--format", "json")
	s.run(3, check...).says(`"check":"rows","status":"pass"`, `"check":"duplicates","status":"error"`, "spill to spill", d.complaint, "make room")
	d.makeRoom()
	s.expectEmpty("spill")
	s.run(1, check...).says(`"check":"duplicates","status":"fail","value":450000`)
}

func TestAFullStoreKeepsWhatItHad(t *testing.T) {
	t.Parallel()
	s := newCity(t)
	s.backfill("whole.db").exits(0)
	want := s.outcomeIn("whole.db")
	d, kept := s.newDisk("disk"), 0
	const store = "disk/dqsweep.db"
	// The room runs out while the store is made, while its log is, and at several commits.
	for _, room := range []int64{0, 8 << 10, 40 << 10, 200 << 10, 300 << 10, 100 << 10} {
		d.fill(room)
		s.backfill(store).exits(3).says("the store", store, "make room")
		d.makeRoom()
		before := kept
		if kept = s.expectWholePeriods(store, want); kept < before {
			t.Fatalf("the store had %d periods, and now has %d", before, kept)
		}
	}
	s.backfill(store).expectResumed(store, kept, want)
}

func TestAFullDiskLeavesNoHalfOfAFile(t *testing.T) {
	t.Parallel()
	s := newCity(t)
	s.backfill("dqsweep.db").exits(0)
	d := s.newDisk("disk")
	if !d.mounted {
		t.Skip("a limit on all files would stop the store from opening")
	}
	for _, command := range []string{
		"report --out disk/report.html", "export --out disk/export", "baseline propose --out disk/baseline.yaml",
		"sheet draft city.routes --out disk/draft.csv", "sheet draft city.routes --out disk/draft.xlsx", "demo --dir disk/demo",
	} {
		before := s.filesOnDisk()
		d.fill(0)
		s.run(3, strings.Fields(command)...).says("disk/", d.complaint)
		d.makeRoom()
		if after := s.filesOnDisk(); !slices.Equal(after, before) {
			t.Errorf("%s turns %q into %q", command, before, after)
		}
	}

	s.run(0, "report", "--out", "disk/report.html")
	s.run(0, "export", "--out", "disk/export")
	before := s.filesOnDisk()
	d.fill(0)
	s.run(3, "report", "--out", "disk/report.html", "--days", "7").says(d.complaint)
	s.run(3, "export", "--out", "disk/export", "--samples=false").says(d.complaint)
	d.makeRoom()
	if !slices.Equal(s.filesOnDisk(), before) {
		t.Error("the earlier report or export has changed")
	}
}

// filesOnDisk returns the name and a checksum of each file on the small disk.
func (s *site) filesOnDisk() (files []string) {
	s.must(fs.WalkDir(os.DirFS(s.dir), "disk", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, fmt.Sprint(name, " ", crc32.ChecksumIEEE([]byte(s.read(name)))))
		}
		return err
	}))
	return files
}

func TestAFullStandardOutputIsAnError(t *testing.T) {
	t.Parallel()
	s := newTrips(t)
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	s.must(err)
	defer full.Close()
	check := strings.Join(checkTrips, " ")
	for _, command := range []string{
		check, check + " --format json", check + " --format csv", "results", "results --format json", "results --format csv", "incidents",
		"plan --date 2025-01-31", "doctor", "prune --dry-run", "baseline propose", "export --ddl hive --out export",
		"sheet lint", "sheet coverage", "sheet diff", "sheet draft",
	} {
		s.stdout = full
		s.run(3, strings.Fields(command)...).says("stdout", syscall.ENOSPC.Error())
	}
	s.run(0, "results", "--format", "json").says(`"check":"duplicates","status":"fail"`)
}
