// What the server sends. Lengths are in uu, in the game's frame: z is up.

/** @typedef {[number, number, number]} Vector */

/**
 * @typedef {object} About
 * @property {string[]} brains
 * @property {string[]} abilities those that a lobby may enable, built-in ones first
 * @property {boolean} needs_token
 * @property {boolean} can_open
 * @property {?{first: number, last: number}} replay
 * @property {{corners: Vector[], normal: Vector}[]} quads one quarter of the arena
 * @property {{pos: Vector, big: boolean}[]} pads
 */

/**
 * @typedef {object} Car
 * @property {0|1} team
 * @property {Vector} pos
 * @property {Vector} forward
 * @property {Vector} up
 * @property {number} boost
 * @property {boolean} [boosting]
 * @property {boolean} [demolished]
 * @property {string} [effect] the ability that it is using
 * @property {Vector} [anchor]
 * @property {number[]} [cooldowns] seconds
 */

/**
 * @typedef {object} Drawing an RLBot bot's debug rendering
 * @property {'line'|'text'|'rect'} kind
 * @property {string} colour
 * @property {Vector[]} [points]
 * @property {[number, number]} screen
 * @property {[number, number]} size
 * @property {string} [text]
 */

/**
 * @typedef {object} Frame
 * @property {'frame'} type
 * @property {number} tick
 * @property {'countdown'|'kickoff'|'play'|'goal'|'ended'} phase
 * @property {number} phase_left seconds
 * @property {number} clock seconds
 * @property {boolean} overtime
 * @property {[number, number]} score
 * @property {Vector} ball
 * @property {boolean} frozen
 * @property {Car[]} cars
 * @property {string} pads
 * @property {string[]} abilities
 * @property {number} cost_us
 * @property {Drawing[]} [drawings]
 */

/**
 * @typedef {object} Seat
 * @property {string} brain
 * @property {string} version
 * @property {string} loader
 * @property {'blue'|'orange'} team
 * @property {'brain'|'fallback'|'pilot'} owner
 * @property {'brain'|'fallback'|'pilot'|'stand-in'|''} role empty in a replay
 * @property {string} assigned the operator's choice
 * @property {string} [tier]
 * @property {number} late
 * @property {number} faults
 * @property {number} median_us
 */

/** @typedef {{id: string, score: [number, number], clock: number, phase: string, paused: boolean, seats: Seat[], join: string}} Lobby */

/**
 * @typedef {Frame | Lobby & {type: 'status'} | {type: 'joined', seat: number, key: string}
 *   | {type: 'left'} | {type: 'error', error: string}} Incoming
 */

/**
 * @typedef {{throttle: number, steer: number, pitch: number, yaw: number, roll: number,
 *   jump: boolean, boost: boolean, handbrake: boolean, ability: number}} Controls
 */

export {};
