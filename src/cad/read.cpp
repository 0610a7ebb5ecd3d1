#include <IGESCAFControl_Reader.hxx>
#include <Interface_Check.hxx>
#include <Interface_CheckIterator.hxx>
#include <Interface_EntityIterator.hxx>
#include <Interface_Graph.hxx>
#include <Interface_InterfaceModel.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Message_Printer.hxx>
#include <STEPCAFControl_ExternFile.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <Standard_Failure.hxx>
#include <StepBasic_Product.hxx>
#include <TCollection_HAsciiString.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp_Explorer.hxx>
#include <TransferBRep.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>
#include <algorithm>
#include <fstream>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "abut/cad.hpp"
#include "abut/error.hpp"
#include "cad/tree.hpp"

namespace abut::cad {

namespace {

// Open CASCADE's readers share settings, and print to standard output. This takes its turn at them,
// and keeps their first complaint.
class ReadingTurn {
 public:
  ReadingTurn() : lock_(mutex()), printers_(Message::DefaultMessenger()->Printers()) {
    Message::DefaultMessenger()->ChangePrinters().Clear();
    Message::DefaultMessenger()->AddPrinter(listener_);
  }
  ~ReadingTurn() { Message::DefaultMessenger()->ChangePrinters() = printers_; }
  ReadingTurn(const ReadingTurn&) = delete;
  ReadingTurn& operator=(const ReadingTurn&) = delete;

  [[nodiscard]] const std::string& complaint() const { return listener_->first; }

 private:
  struct Listener : Message_Printer {
    mutable std::string first;

    void send(const TCollection_AsciiString& text, Message_Gravity gravity) const override {
      if (gravity < Message_Fail || !first.empty()) return;
      const std::string_view line = text.ToCString();
      const std::size_t start = std::min(line.find_first_not_of("* "), line.size());
      first = line.substr(start, line.find_last_not_of("* \n") + 1 - start);
    }
  };

  static std::mutex& mutex() {
    static std::mutex only;
    return only;
  }

  std::scoped_lock<std::mutex> lock_;
  Message_SequenceOfPrinters printers_;
  Handle(Listener) listener_ = new Listener;
};

// The name of the STEP product whose shape holds an entity, if there is one.
std::string product_with(const Handle(Standard_Transient) & entity, const Interface_Graph& graph) {
  std::vector<Handle(Standard_Transient)> queue = {entity};
  std::set<const Standard_Transient*> seen;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const Handle(Standard_Transient) each = queue[i];
    if (!seen.insert(each.get()).second) continue;
    if (const auto product = Handle(StepBasic_Product)::DownCast(each))
      return product->Name() ? product->Name()->ToCString() : "";
    // Geometry leads up to a representation, and from there a definition leads down to a product.
    const bool leads_up = each->IsKind("StepRepr_RepresentationItem") ||
                          each->IsKind("StepRepr_Representation") || i == 0;
    if (each->IsKind("StepRepr_RepresentationRelationshipWithTransformation")) continue;
    Interface_EntityIterator next = leads_up ? graph.Sharings(each) : graph.Shareds(each);
    for (next.Start(); next.More(); next.Next()) queue.push_back(next.Value());
  }
  return {};
}

// Notes the first failure of each product. `kind` limits that to a class of entities.
void add_failures(const Interface_CheckIterator& checks, XSControl_WorkSession& session,
                  const char* kind, const std::string& where, Transferred& out) {
  std::set<std::string> products;
  for (checks.Start(); checks.More(); checks.Next()) {
    const Interface_Check& check = *checks.Value();
    if (!check.HasFailed()) continue;
    const int number =
        checks.Number() > 0 ? checks.Number() : session.Model()->Number(check.Entity());
    std::string cause = check.CFail(1);
    cause.erase(0, cause.find_first_not_of(' '));
    if (cause.starts_with("Can not read external file")) continue;
    if (number > 0) {
      const Handle(Standard_Transient)& entity = session.Model()->Value(number);
      if (!entity->IsKind(kind)) continue;
      const std::string product = product_with(entity, session.Graph());
      if (!products.insert(product).second) continue;
      cause.insert(0, ": ").insert(0, session.Model()->StringLabel(entity)->ToCString());
      cause.insert(0, product.empty() ? "entity " : product + ", entity ");
    }
    out.left_out.push_back(where + cause);
  }
}

// A syntax error or a reference to nothing loses entities, and no one can tell which part's.
void require_whole(const XSControl_WorkSession& session, const ReadingTurn& turn) {
  const Interface_Check& whole = *session.Model()->GlobalCheck();
  if (whole.HasFailed()) throw Error(std::string("it is damaged: ") + whole.CFail(1));
  if (!turn.complaint().empty()) throw Error("it is damaged: " + turn.complaint());
}

void add_lost_entities(XSControl_WorkSession& session, const std::string& where, Transferred& out) {
  const Handle(Transfer_TransientProcess) transfer = session.TransferReader()->TransientProcess();
  if (transfer.IsNull()) return;
  add_failures(transfer->CheckList(true), session, "Standard_Transient", where, out);
  if (out.format != Format::step) return;
  const Interface_InterfaceModel& entities = *session.Model();
  Interface_CheckIterator misread;
  for (int number = 1; number <= entities.NbEntities(); ++number) {
    const Handle(Standard_Transient)& entity = entities.Value(number);
    if (entity->IsKind("StepData_UndefinedEntity") || entity->IsKind("StepVisual_TessellatedItem"))
      out.has_unknown_entities = true;
    if (entities.IsReportEntity(number)) misread.Add(entities.Check(number, true), number);
    if (!entity->IsKind("StepShape_ManifoldSolidBrep")) continue;
    const TopoDS_Shape solid = TransferBRep::ShapeResult(transfer, entity);
    for (TopExp_Explorer shell(solid, TopAbs_SHELL, TopAbs_SOLID); shell.More(); shell.Next())
      out.broken_solids.insert(shell.Current().TShape().get());
  }
  add_failures(misread, session, "StepShape_ShapeRepresentation", where, out);
}

void read_step(const std::filesystem::path& path, const ReadingTurn& turn, Transferred& out) {
  STEPCAFControl_Reader reader;
  reader.SetLayerMode(false);
  reader.SetPropsMode(false);
  reader.SetGDTMode(false);
  reader.SetMatMode(false);
  reader.SetViewMode(false);
  // Its parser takes no byte order mark.
  std::ifstream text(path, std::ios::binary);
  while (text.good() && text.peek() != 'I' && text.peek() != 'i' && text.peek() != '/') text.get();
  if (reader.ChangeReader().ReadStream(path.c_str(), text) != IFSelect_RetDone)
    throw Error("it is damaged: " + turn.complaint());
  require_whole(*reader.Reader().WS(), turn);
  reader.Transfer(out.document);
  add_lost_entities(*reader.Reader().WS(), "", out);
  for (const Handle(STEPCAFControl_ExternFile) & file : reader.ExternFiles()) {
    const std::string name = std::string("the file ") + file->GetName()->ToCString();
    if (file->GetLoadStatus() != IFSelect_RetDone || !file->GetTransferStatus() ||
        file->GetWS()->Model()->GlobalCheck()->HasFailed()) {
      out.left_out.push_back(name + ", which it refers to, is missing or damaged");
    } else {
      add_lost_entities(*file->GetWS(), name + ": ", out);
    }
  }
}

void read_iges(const std::filesystem::path& path, const ReadingTurn& turn, Transferred& out) {
  IGESCAFControl_Reader reader;
  reader.SetLayerMode(false);
  if (reader.ReadFile(path.c_str()) != IFSelect_RetDone)
    throw Error("it is damaged: " + turn.complaint());
  require_whole(*reader.WS(), turn);
  reader.Transfer(out.document);
  add_lost_entities(*reader.WS(), "", out);
}

}  // namespace

Model read(const std::filesystem::path& path, Format format) {
  const ReadingTurn turn;
  try {
    Transferred file = {format, new TDocStd_Document("BinXCAF")};
    XCAFDoc_DocumentTool::Set(file.document->Main(), false);
    XCAFDoc_DocumentTool::SetLengthUnit(file.document, 0.001);
    (format == Format::step ? read_step : read_iges)(path, turn, file);
    return model_of(file);
  } catch (const Standard_Failure& failure) {
    throw Error(std::string("it is damaged: ") + failure.GetMessageString());
  }
}

}  // namespace abut::cad

void abut_cad_read(const std::filesystem::path& path, abut::cad::Format format,
                   abut::cad::Model& model) {
  model = abut::cad::read(path, format);
}
