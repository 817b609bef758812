package server

import (
	"bytes"
	"context"
	"net"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/dugout-bots/dugout/host/replay"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(kit.Program(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(900, 640), chromedp.StartTimeout(time.Minute))
	if os.Geteuid() == 0 { // Chromium has no sandbox for root
		options = append(options, chromedp.NoSandbox)
	}
	limited, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	allocator, release := chromedp.NewExecAllocator(limited, options...)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		cancel()
		release()
		stop()
	})
	return browser{t, ctx}
}

func (b browser) visit(url string) {
	b.t.Helper()
	kit.OK(b.t, chromedp.Do(b.ctx, chromedp.Navigate(url)))
}

func (b browser) run(script string) {
	b.t.Helper()
	kit.Must(chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{ const $ = (s) => document.querySelector(s); "+script+"; true }")))(b.t)
}

func (b browser) await(condition string) {
	b.t.Helper()
	kit.Eventually(b.t, condition, func() bool {
		met, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{ const $ = (s) => document.querySelector(s); Boolean("+condition+") }"))
		return met
	})
}

func TestJoinDriveLeaveAndRejoinInABrowser(t *testing.T) {
	b, s := newBrowser(t), newSite(t, "")
	l := s.open(`{"size": 1}`)
	b.visit(s.URL())
	b.await(`$('.lobby')?.textContent.includes('scripted')`)
	b.run(`$('.lobby').click()`)
	b.await(`$('#view').dataset.tick > 0 && $('.detail')`)

	const name = "<img src=x> Ann"
	b.run(`$('#name').value = '` + name + `'; $('#join').click()`)
	b.await(`$('.brain').textContent == '` + name + `' && !$('img') && $('#join').textContent == 'Leave'`)
	b.run(`dispatchEvent(new KeyboardEvent('keydown', {code: 'KeyS'}))`)
	kit.Eventually(t, "the car reversing under a person", func() bool {
		car := l.View().State.Cars[0]
		return pilots(l) == 1 && car.OnGround && car.Vel.Dot(car.Forward) < -700
	})
	b.run(`dispatchEvent(new KeyboardEvent('keyup', {code: 'KeyS'}));
		navigator.getGamepads = () => [{axes: [0, 0], buttons: Array.from({length: 16}, (_, i) => ({value: +(i == 7)}))}]`)
	kit.Eventually(t, "the gamepad's trigger", func() bool {
		car := l.View().State.Cars[0]
		return pilots(l) == 1 && car.Vel.Dot(car.Forward) > 700
	})

	l.Pause(true) // so that the time to backfill is counted in ticks
	b.visit("about:blank")
	kit.Eventually(t, "the disconnect", func() bool { return s.viewers.Load() == 0 })
	kit.OK(t, l.Step(1))
	kit.Equal(t, "the driver one tick after the tab closed", l.Status().Seats[0].Tier, "B")
	l.Pause(false)

	b.visit(s.URL() + "/#lobby=1")
	b.await(`$('.detail')`)
	b.run(`$('#join').click()`)
	b.await(`$('.tag').textContent.startsWith('you')`)
	b.run(`$('.orange .swap input').value = 'scripted:delay=4'; $('.orange .swap button').click()`)
	b.await(`$('.orange .brain').textContent == 'scripted:delay=4' && $('#cost-now').textContent.includes('budget') && $('#toast').hidden`)
}

func TestSeekingAReplayInABrowser(t *testing.T) {
	b := newBrowser(t)
	recorded := kit.Must(replay.Read(bytes.NewReader(kit.Must(os.ReadFile("../replay/testdata/version1.dugout"))(t))))(t)
	s := Start(kit.Must(net.Listen("tcp", "127.0.0.1:0"))(t), Options{Replay: recorded})
	defer s.Close()
	b.visit(s.URL() + "/#tick=1500")
	b.await(`$('#view').dataset.tick >= 1500 && $('.brain')?.textContent == 'scripted'`)
	b.run(`$('#pause').click(); $('#seek').value = 600; $('#seek').dispatchEvent(new Event('input'))`)
	b.await(`$('#view').dataset.tick == 600 && $('#clock').textContent == '0:13'`)
	b.run(`$('#speed').value = '8'; $('#pause').click()`)
	b.await(`$('#banner').textContent.match(/Draw|wins/)`)
}
