package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	assetSize  = 1 << 30
	maxAddedMB = 50
)

func init() {
	register("memory", "peak resident memory while moving a 1 GB release asset", measureMemory)
}

func measureMemory(b *bench) error {
	b.row("transfer", "gh", "added by safegh")
	for _, transfer := range []struct {
		name string
		run  func(program string) (float64, error)
	}{{"upload", b.upload}, {"download", b.download}} {
		plain, err := transfer.run(b.GH)
		if err != nil {
			return err
		}
		added, err := transfer.run(b.safegh)
		if err != nil {
			return err
		}
		b.row(transfer.name, fmt.Sprintf("%.1f MB", plain), against("%.1f MB", added, maxAddedMB))
	}
	return nil
}

func assetName(program string) string { return filepath.Base(program) + ".bin" }

func (b *bench) upload(program string) (float64, error) {
	// The file is sparse, so it takes no room on the disk.
	path := filepath.Join(b.Home, assetName(program))
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, assetSize)); err != nil {
		return 0, err
	}
	b.GitHub.Reset()
	peak, err := peakMB(b.Command(program, "release", "upload", "v1.0.0", path), new(byteCounter))
	if writes := b.GitHub.Writes(); err == nil && (len(writes) != 1 || writes[0].Size != assetSize) {
		err = fmt.Errorf("%s did not arrive whole", path)
	}
	return peak, err
}

func (b *bench) download(program string) (float64, error) {
	var received byteCounter
	download := b.Command(program, "release", "download", "v1.0.0", "--pattern", assetName(program), "--output", "-")
	peak, err := peakMB(download, &received)
	if err == nil && received != assetSize {
		err = fmt.Errorf("%s downloaded %d bytes of %d", program, received, assetSize)
	}
	return peak, err
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

// peakMB runs cmd and returns the peak of that process alone. It has to watch,
// because the figure that wait reports for safegh would be that of its child, gh.
func peakMB(cmd *exec.Cmd, stdout io.Writer) (float64, error) {
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for peak := 0; ; {
		select {
		case <-time.After(5 * time.Millisecond):
			peak = max(peak, residentKB(cmd.Process.Pid))
		case err := <-ended:
			if err == nil && peak == 0 {
				err = errors.New("neither /proc nor ps shows its memory")
			}
			if err != nil {
				return 0, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
			}
			return float64(peak) / 1024, nil
		}
	}
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// residentKB returns the peak so far on Linux, the present size elsewhere, and 0 for a process that is gone.
func residentKB(pid int) int {
	var text []byte
	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)); err != nil {
		text, _ = exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	} else if match := highWaterMark.FindSubmatch(status); match != nil {
		text = match[1]
	}
	size, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return size
}
