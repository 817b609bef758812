package process

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/brain/wire"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/process/internal/pb"
)

const serviceName = "brains"

var handshake = plugin.HandshakeConfig{MagicCookieKey: "DUGOUT_PLUGIN", MagicCookieValue: "brain"}

// Serve is the plugin's side. It answers the host from module until the host is done.
func Serve(module brain.Module) {
	if os.Getenv(handshake.MagicCookieKey) != handshake.MagicCookieValue {
		fmt.Fprintf(os.Stderr, "This is a Dugout plugin. Play it with: dugout play --blue %s\n", os.Args[0])
		os.Exit(2)
	}
	// Quick decisions take turns, and waking a second thread for each message costs more than they do.
	runtime.GOMAXPROCS(1)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0) // the host has gone
	}()
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]plugin.PluginSet{wire.Version: {serviceName: newService(module)}},
		Logger:           hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(maxBatchBytes), grpc.StaticStreamWindowSize(windowBytes), grpc.StaticConnWindowSize(windowBytes))...)
		},
	})
}

type service struct {
	plugin.NetRPCUnsupportedPlugin
	pb.UnimplementedBrainsServer
	module brain.Module
	turns  *turns
	stamps *stampWriter // nil unless the host asked for stamps
	// restoreOutput undoes go-plugin's redirection of os.Stdout and os.Stderr, which loses the last lines when the process ends.
	restoreOutput func()

	mu        sync.Mutex
	instances map[uint64]brain.Instance
}

func newService(module brain.Module) *service {
	stdout, stderr := os.Stdout, os.Stderr
	s := &service{module: module, turns: newTurns(), instances: map[uint64]brain.Instance{}}
	s.restoreOutput = sync.OnceFunc(func() { os.Stdout, os.Stderr = stdout, stderr })
	if os.Getenv(stampsVariable) != "" {
		s.stamps = &stampWriter{output: io.MultiWriter(stdout, stderr)}
	}
	return s
}

func (s *service) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	pb.RegisterBrainsServer(server, s)
	return nil
}

func (*service) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, connection *grpc.ClientConn) (any, error) {
	return pb.NewBrainsClient(connection), nil
}

func (s *service) instance(id uint64) (brain.Instance, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.instances[id] == nil {
		opened, err := s.module.Open()
		if err != nil {
			return nil, err
		}
		s.instances[id] = opened
	}
	return s.instances[id], nil
}

func (s *service) Attach(_ context.Context, request *pb.AttachRequest) (*pb.AttachResponse, error) {
	s.restoreOutput()
	seat, options, err := wire.ReadSetup(request.GetSetup())
	if err != nil {
		return nil, err
	}
	instance, err := s.instance(request.GetInstance())
	if err != nil {
		return nil, err
	}
	info, err := instance.Attach(seat, options)
	if err != nil {
		return &pb.AttachResponse{Handshake: wire.AppendError(nil, err)}, nil
	}
	return &pb.AttachResponse{Handshake: wire.AppendHandshake(nil, info)}, nil
}

func (s *service) Decide(stream pb.Brains_DecideServer) error {
	var calls []*brain.Call
	for {
		request, err := stream.Recv()
		if err != nil {
			return err
		}
		var response pb.DecideResponse
		hasTurn := s.turns.take()
		for questions := request.GetQuestions(); len(questions) > 0; {
			count := s.countTogether(questions)
			for len(calls) < count {
				calls = append(calls, new(brain.Call))
			}
			response.Answers, questions = s.appendAnswers(response.Answers, questions[:count], calls[:count]), questions[count:]
		}
		if hasTurn {
			s.turns.giveBack()
		}
		if err := stream.Send(&response); err != nil {
			return err
		}
	}
}

// countTogether returns how many of the first questions are decided in one call: more than
// one only if their brains share passes, and no stamp has to say which of them is printing.
func (s *service) countTogether(questions []*pb.Question) (count int) {
	id := questions[0].GetInstance()
	instance, err := s.instance(id)
	if err != nil || s.stamps != nil || !brain.CanBatch(instance) {
		return 1
	}
	for count < min(len(questions), game.MaxCars) && questions[count].GetInstance() == id {
		count++
	}
	return count
}

// appendAnswers decides questions for one instance, with a call for each.
func (s *service) appendAnswers(answers []*pb.Answer, questions []*pb.Question, calls []*brain.Call) []*pb.Answer {
	instance, err := s.instance(questions[0].GetInstance())
	for i := 0; i < len(questions) && err == nil; i++ {
		err = wire.ReadObservation(questions[i].GetObservation(), calls[i])
	}
	if err == nil {
		s.stamps.begin(&calls[0].Observation)
		err = instance.Decide(calls)
		s.stamps.end(&calls[0].Observation)
	}
	for _, call := range calls {
		if err != nil {
			answers = append(answers, &pb.Answer{Error: strings.ToValidUTF8(err.Error(), "?")})
			continue
		}
		cost := call.Cost
		answers = append(answers, &pb.Answer{Action: wire.AppendAction(nil, call), ObserveNs: int64(cost.Observe), InferNs: int64(cost.Infer), ChooseNs: int64(cost.Choose)})
	}
	return answers
}

func (s *service) Release(_ context.Context, request *pb.ReleaseRequest) (*pb.ReleaseResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if instance := s.instances[request.GetInstance()]; instance != nil {
		delete(s.instances, request.GetInstance())
		return &pb.ReleaseResponse{}, instance.Close()
	}
	return &pb.ReleaseResponse{}, nil
}
