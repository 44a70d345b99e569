"""The phrases that venue worlds are drawn from. All the venues are invented."""

NAMES = (
    "Fjordgården Loft",
    "Kulturhuset Sal B",
    "Havnesenteret",
    "Rosesalen",
    "Aula Forum",
    "Torget Studio",
    "Romsdal Hall",
    "Strandgata Atelier",
    "Panorama Suite",
    "Bryggen Pavilion",
)
STEP_FREE = ("It is on the ground floor", "It has a lift and a ramp", "It has a level entrance")
WITH_STEPS = ("It is up a staircase", "It is on the third floor, with no lift", "It is in a cellar")

# These lines are filler: none of them is relevant to the task.
SPECIFICATIONS = {
    "Catering": ("hot lunch from the house kitchen, with a day's notice", "sandwiches and fruit from a bakery across the street"),
    "Projection": ("laser projector with a four-metre motorised screen", "two large displays with wireless screen sharing"),
    "Parking": ("twenty free spaces in the yard behind the building", "public garage five minutes away, paid by the hour"),
    "Sound": ("ceiling speakers and two wireless handheld microphones", "portable speaker system with one lapel microphone"),
    "Network": ("fibre broadband with a separate network for guests", "shared wireless network, password from the front desk"),
    "Layout": ("classroom, horseshoe or cabaret, set up the night before", "movable tables that guests may arrange themselves"),
    "Daylight": ("tall windows facing the fjord, with blackout blinds", "skylights along one side and dimmable ceiling lamps"),
    "Coffee": ("bean-to-cup machine in the foyer, refilled at noon", "thermos service in the morning and the afternoon"),
    "Breakouts": ("three small rooms along the same corridor", "one lounge that can be divided by a folding wall"),
    "Whiteboards": ("two on wheels, with markers and magnets supplied", "one fixed board and four flip charts with paper"),
    "Climate": ("balanced ventilation with a thermostat in the room", "radiators under the windows, which can be opened"),
    "Power": ("sockets in floor boxes under every second table", "wall sockets, with extension leads on request"),
    "Cloakroom": ("staffed in winter, with lockers for small luggage", "open rails and boot trays beside the entrance"),
    "Streaming": ("tracking camera and a table microphone for calls", "tripod and webcam can be borrowed from the office"),
    "Transport": ("airport bus stops outside every half hour", "ten minutes on foot from the ferry terminal"),
    "Hotels": ("agreed rates at two hotels on the same street", "a guesthouse next door keeps ten rooms for delegates"),
    "Staff": ("a host stays on site for the whole of the event", "a caretaker opens up and can be reached by phone"),
    "Printing": ("colour printer at reception, billed by the page", "handouts are printed if sent two days ahead"),
    "Acoustics": ("wool panels and carpet keep group work quiet", "timber walls give a lively sound that suits music"),
    "Hours": ("open from seven in the morning until ten at night", "open from eight until six, later by arrangement"),
    "Decoration": ("changing exhibitions by painters from the region", "photographs of the harbour from the last century"),
    "Recycling": ("sorted bins in the room and no disposable cups", "waste is sorted by the cleaners after each event"),
    "Deliveries": ("parcels are accepted up to three days beforehand", "materials must be brought along on the day"),
    "Cancellation": ("free until two weeks before, then half the hire", "free until a month before, then the full hire"),
}  # fmt: skip

EXTRAS = (
    "Coffee and tea", "Lunch buffet", "Projector hire", "Final cleaning", "Evening supplement",
    "Technician by the hour", "Fruit platter", "Extra microphone", "Breakout room", "Flip chart",
    "Name badges", "Mineral water", "Afternoon cake", "Video recording", "Early opening",
    "Table linen", "Parking permit", "Lectern", "Storage overnight", "Welcome sign",
    "Notepads and pens", "Flowers", "Piano tuning", "Stage platform", "Weekend supplement",
    "Security guard", "Laptop hire", "Poster boards", "Waffle station", "Cloakroom attendant",
)  # fmt: skip
