package lobby

import (
	"os"
	"sync"

	"github.com/dugout-bots/dugout/host/replay"
)

// lazyFile is made by its first write, which is on the recorder's goroutine and not on the loop.
type lazyFile struct{ open func() (*os.File, error) }

func (f lazyFile) Write(p []byte) (int, error) {
	file, err := f.open()
	if err != nil {
		return 0, err
	}
	return file.Write(p)
}

func (f lazyFile) Close() error {
	file, err := f.open()
	if err != nil {
		return nil // Write has reported it
	}
	return file.Close()
}

// record starts the recording of the match that is about to begin.
func (l *Lobby) record(onLoop bool) {
	shelf := l.hub.options.Recordings
	if shelf == nil {
		return
	}
	file := lazyFile{sync.OnceValues(func() (*os.File, error) {
		created, err := shelf.Create()
		if err == nil {
			l.roster.Log.Info("recording", "file", created.Name())
		}
		return created, err
	})}
	if !onLoop { // so that the files' numbers follow the order in which lobbies open
		_, _ = file.open()
	}
	l.recorder = replay.Record(file, l.roster.Match, false, l.roster.Log)
	if shelf.Drawings {
		l.recorder.Draw(l.roster.Drawings)
	}
}

func (l *Lobby) finishRecording() {
	if recorder := l.recorder; recorder != nil {
		l.recorder = nil
		l.hub.busy.Go(func() { _ = recorder.Close() }) // it logs its own failures
	}
}
