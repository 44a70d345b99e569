"""The texts of the editor's stories. {0} and {1} stand for a story's two characters."""

CHARACTERS = (
    "Ingrid", "Tobias", "Marit", "Oskar", "Selma", "Henrik", "Astrid", "Jonas", "Ragna", "Emil",
)  # fmt: skip

# A title, then for each chapter its heading, two paragraphs with a name each, and one with none.
STORIES = {
    "The Lighthouse": (
        ("The Lamp", "{0} climbed the tower at dusk with a can of oil.", "Far below, {1} was hauling the boat onto the rocks.", "The wind had gone round to the north, and the gulls were already ashore."),
        ("The Storm", "By midnight {1} could no longer see the jetty.", "The glass shook, but {0} kept the lamp turning.", "Each wave threw gravel against the door, and the stove smoked badly."),
        ("The Wreck", "In the morning {0} found oranges all along the beach.", "It was {1} who heard the knocking under the hull.", "The tide went out slowly and left a line of rope and straw."),
    ),
    "The Orchard": (
        ("Blossom", "{0} counted the hives twice and got two answers.", "From the ladder, {1} watched the frost creep up the valley.", "The old trees flowered first, as they did in every cold year."),
        ("Drought", "All July {1} carried water from the mill pond.", "At night {0} sat over the accounts without a candle.", "The grass turned white, and small hard apples dropped into it."),
        ("Harvest", "{0} borrowed a cart and every basket in the village.", "The first jug from the press went to {1}, who said nothing.", "Wasps hung over the yard until the last barrel was sealed."),
    ),
    "The Night Train": (
        ("Departure", "{0} reached the platform as the doors were closing.", "In the next berth {1} was unpacking a chess set.", "The station lamps slid past, and then there were only fields."),
        ("The Border", "A guard asked {1} to open the wooden case.", "Without looking up, {0} moved a bishop and waited.", "Snow blew along the corridor each time the outer door was opened."),
        ("Arrival", "{0} woke to find the other berth neatly made.", "On the table {1} had left one black pawn.", "The city began with allotments, then chimneys, then a brown river."),
    ),
    "The Clockmaker": (
        ("The Order", "{0} read the letter aloud in the cold workshop.", "A year was not enough, said {1}, and reached for a file.", "Forty clocks disagreed about the time on the wall behind them."),
        ("The Spring", "The third spring snapped and cut {1} across the thumb.", "That evening {0} walked to the foundry for better steel.", "Brass dust lay on the bread, the cat and the window ledge."),
        ("The Chime", "{0} wound it with the whole town watching.", "Only {1} noticed that it struck a second late.", "Pigeons rose from the square and came down again in the same places."),
    ),
    "The Glacier": (
        ("Base Camp", "{0} laid out the stakes in rows of ten.", "Beside the stove {1} mended a strap with wire.", "Meltwater ran under the moraine all night with a sound like traffic."),
        ("The Crevasse", "The rope went tight before {1} heard anything.", "Twelve metres down, {0} asked calmly for a lamp.", "The walls were blue at the top and black where they met."),
        ("The Survey", "{0} wrote the last figure and underlined it.", "The ice had lost nine metres, and {1} checked it again.", "Where the first cairn stood there was now a shallow green lake."),
    ),
}  # fmt: skip
