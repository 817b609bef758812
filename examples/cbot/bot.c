// A Dugout bot in C, with no library. It drives at the ball. docs/wire-format.md gives the layouts.
//
//   clang --target=wasm32 -O2 -nostdlib -Wl,--no-entry -o cbot.wasm bot.c

#define EXPORT(name) __attribute__((export_name(name)))

typedef struct { float x, y, z; } Vec;
typedef struct { float throttle, steer, pitch, yaw, roll; char jump, boost, handbrake, ability; } Controls;

typedef struct {
  long long last_touch_tick;
  int team, flags;
  Vec pos, vel, spin, forward, right, up;
  char rest[88];
} Car;

typedef struct {
  int version, seat;
  char header[48];  // up to the state
  char match[36];
  Vec ball;
  char rest[232];
  Car cars[8];
} Observation;

typedef struct { int status, every_ticks, delay_ticks, flags, stages; char name[64], version[64], weights[64]; } Handshake;
typedef struct { Controls controls; int logits, memory_bytes; } Action;

// The host writes each question here, and reads the answer from the same place.
static union { Observation observation; Handshake handshake; Action action; char room[96 << 10]; } buffer;

static float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

EXPORT("dugout_version") int version(void) { return 1; }

EXPORT("dugout_buffer") void *address(int size) { return &buffer; }

EXPORT("dugout_attach") int attach(int length) {
  enum { kickoff = 2, recovery = 4 };
  static const Handshake handshake = {.every_ticks = 4, .delay_ticks = 2, .stages = kickoff | recovery, .name = "cbot", .version = "1"};
  for (unsigned i = 0; i < sizeof handshake; i++) ((volatile char *)buffer.room)[i] = ((const char *)&handshake)[i];
  return sizeof handshake;
}

EXPORT("dugout_decide") int decide(int length) {
  const Car *car = &buffer.observation.cars[buffer.observation.seat];
  Vec ball = buffer.observation.ball;
  Vec to_ball = {ball.x - car->pos.x, ball.y - car->pos.y, ball.z - car->pos.z};
  float ahead = dot(to_ball, car->forward), right = dot(to_ball, car->right);
  int lined_up = ahead > 4 * __builtin_fabsf(right);
  buffer.action = (Action){{.throttle = 1, .steer = lined_up ? 4 * right / ahead : __builtin_copysignf(1, right), .boost = lined_up}};
  return sizeof(Action);
}
